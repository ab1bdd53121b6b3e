package team

import "time"

// These are stored, in the account's meta value and in a team's document, so they do not use the API's tags.

type backendRow struct {
	URL     string `json:"url"`
	AnonKey string `json:"anonKey"`
	WebURL  string `json:"webUrl"`
}

type userRow struct {
	ID          string `json:"id"`
	Email       string `json:"email"`
	Name        string `json:"name"`
	Unconfirmed bool   `json:"unconfirmed,omitempty"`
}

type syncOffRow struct {
	Reason string `json:"reason"`
	Team   string `json:"team"`
}

type presenceRow struct {
	Author      string    `json:"author"`
	Tool        string    `json:"tool"`
	ProjectID   string    `json:"projectId"`
	ProjectName string    `json:"projectName"`
	Folder      string    `json:"folder"`
	Branch      string    `json:"branch"`
	Until       time.Time `json:"until"`
}
