package inspector

import (
	"context"
	"net/http"
)

// pageKey holds, in a request's context, the address of the game's own page.
type pageKey struct{}

// WithPage tells an inspector behind next where the game's page is, so that it can open replays there.
func WithPage(url string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), pageKey{}, url)))
	})
}

// pageOf returns what [WithPage] was given, or "".
func pageOf(r *http.Request) string {
	url, _ := r.Context().Value(pageKey{}).(string)
	return url
}
