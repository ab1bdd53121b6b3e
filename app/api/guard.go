package api

import (
	"context"
	"crypto/subtle"
	"fmt"
	"net/http"
	"path"
	"strings"
)

type readOnlyKey struct{}

func isReadOnly(r *http.Request) bool { return r.Context().Value(readOnlyKey{}) != nil }

// guard keeps out other users of this machine (the token), other sites (Origin) and DNS rebinding (Host).
func guard(address Address, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host := strings.ToLower(r.Host)
		if host != fmt.Sprintf("127.0.0.1:%d", address.Port) && host != fmt.Sprintf("localhost:%d", address.Port) {
			writeError(w, refusal{http.StatusForbidden, "MemBridge answers only at " + address.origin() + "."})
			return
		}
		if origin := r.Header.Get("Origin"); origin != "" && origin != "http://"+host {
			writeError(w, refusal{http.StatusForbidden, "MemBridge does not answer other sites."})
			return
		}
		switch {
		case !isAPI(r), hasToken(r, address.Token):
			next.ServeHTTP(w, r)
		case hasToken(r, address.ReadOnlyToken):
			next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), readOnlyKey{}, true)))
		default:
			w.Header().Set("WWW-Authenticate", "Bearer")
			writeError(w,
				refusal{http.StatusUnauthorized, "A token is needed. `membridge dashboard --json` prints it."})
		}
	})
}

func isAPI(r *http.Request) bool {
	return strings.HasPrefix(r.URL.Path, "/api") || strings.HasPrefix(path.Clean(r.URL.Path), "/api")
}

func hasToken(r *http.Request, token string) bool {
	scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare([]byte(given), []byte(token)) == 1
}
