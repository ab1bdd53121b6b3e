package api

import (
	"net/http"

	"membridge/engine"
)

// erasureRoutes are all writes, since a preview rehearses the deletion.
func erasureRoutes(rs routes, eng *engine.Engine) {
	rs.write("POST /api/forget/preview", withBody(func(r *http.Request, body struct{ IDs []string }) (any, error) {
		return eng.PreviewForget(r.Context(), body.IDs...)
	}))
	rs.write("POST /api/forget", withBody(func(r *http.Request, body struct{ IDs []string }) (any, error) {
		return nil, eng.Forget(r.Context(), body.IDs...)
	}))
	rs.write("POST /api/projects/{id}/delete/preview", func(r *http.Request) (any, error) {
		return eng.Projects().PreviewDelete(r.Context(), r.PathValue("id"))
	})
	rs.write("POST /api/projects/{id}/unlink/preview", func(r *http.Request) (any, error) {
		return eng.Team().PreviewUnlink(r.Context(), r.PathValue("id"))
	})
	rs.write("POST /api/team/leave/preview", func(r *http.Request) (any, error) {
		return eng.Team().PreviewLeave(r.Context())
	})
	rs.write("POST /api/team/delete/preview", func(r *http.Request) (any, error) {
		return eng.Team().PreviewDelete(r.Context())
	})
	rs.write("POST /api/data/restore/preview", func(r *http.Request) (any, error) {
		return eng.PreviewPurge(r.Context())
	})
	rs.write("POST /api/notes/prune/preview", func(r *http.Request) (any, error) {
		ids, err := eng.Notes().Prune(r.Context(), true)
		if err != nil {
			return nil, err
		}
		return eng.PreviewForget(r.Context(), ids...)
	})
}
