package webtest

import "testing"

func TestNotices(t *testing.T) {
	t.Parallel()
	runNode(t, "notice.test.ts", nil)
}
