//go:build unix

package browsertest

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/tickwire/tickwire/internal/testing/suite"
)

// An Engine is a sort of browser. It opens a URL in a new profile, and keeps it open until the test ends.
type Engine func(t testing.TB, url string)

// Chromium is an [Engine]. Its peers find each other on loopback.
func Chromium(t testing.TB, url string) {
	t.Helper()
	Start(t, "--allow-loopback-in-peer-connection", "--use-fake-ui-for-media-stream").Open(url)
}

// firefoxSettings keep Firefox on this machine, since it can look up no name, and let its peers meet on loopback.
const firefoxSettings = `
user_pref("network.dns.disabled", true);
user_pref("network.trr.mode", 5);
user_pref("network.proxy.type", 0);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("media.peerconnection.ice.loopback", true);
user_pref("media.peerconnection.ice.obfuscate_host_addresses", false);
user_pref("dom.disable_open_during_load", false);
user_pref("browser.link.open_newwindow", 2);
user_pref("browser.aboutwelcome.enabled", false);
user_pref("browser.newtabpage.enabled", false);
user_pref("browser.preonboarding.enabled", false);
user_pref("browser.startup.homepage_override.mstone", "ignore");
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("dom.ipc.processPrelaunch.enabled", false);
`

// Firefox is an [Engine].
func Firefox(t testing.TB, url string) {
	t.Helper()
	program, home := suite.Program(t, "firefox-esr", "firefox"), t.TempDir()
	if err := os.WriteFile(filepath.Join(home, "user.js"), []byte(firefoxSettings), 0o600); err != nil {
		t.Fatal(err)
	}
	launch(t, home, program, "--headless", "--no-remote", "--profile", home, url)
}

// WebKit is an [Engine]: the GTK port's small browser, on a display in memory. It has neither WebTransport nor WebRTC.
func WebKit(t testing.TB, url string) {
	t.Helper()
	display := suite.Program(t, "xvfb-run")
	found, _ := filepath.Glob("/usr/lib/*/webkit2gtk-4.*/MiniBrowser") // the pattern is valid
	if len(found) == 0 {
		suite.Lack(t, "WebKit's MiniBrowser is not installed: it comes with webkit2gtk-driver")
	}
	launch(t, t.TempDir(), display, "--auto-servernum", found[0], "--javascript-can-open-windows-automatically=true", url)
}

// launch runs a program, and all that it starts, until the test ends. They keep their files in a folder.
func launch(t testing.TB, home, program string, args ...string) {
	t.Helper()
	ctx, stop := context.WithCancel(context.WithoutCancel(t.Context()))
	var output bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = append(cmd.Environ(), "HOME="+home, "TMPDIR="+home, "XDG_CACHE_HOME=", "XDG_CONFIG_HOME=", "XDG_DATA_HOME=",
		"NO_AT_BRIDGE=1", "WEBKIT_DISABLE_COMPOSITING_MODE=1")
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &output, &output, 10*time.Second
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		stop()
		_ = cmd.Wait() // it ends by the signal
		if t.Failed() {
			t.Logf("%s printed:\n%s", program, &output)
		}
	})
}
