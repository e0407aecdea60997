/** What the inspector waits for. See internal/serve/inspector/page/replays.js. */
const wish = "tickwire-replay";

const loopback = /^https?:\/\/(localhost|127(\.\d+){3}|\[::1\])(:\d+)?$/;

/**
 * Asks the window that opened this one for a file, and never settles if it has none. Any site can
 * open the page, so only a program on this machine is listened to.
 */
export function fromOpener(): Promise<Blob> {
  return new Promise((resolve) => {
    addEventListener("message", ({ source, origin, data }) => {
      if (source === opener && loopback.test(origin) && data instanceof Blob) resolve(data);
    });
    opener?.postMessage(wish, "*");
  });
}
