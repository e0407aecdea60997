// tickwire dev adds this to each page. It reloads for a new build, and shows why one failed or panicked.
{
  const { build } = document.currentScript.dataset;
  /** How many milliseconds pass before it looks again for a tool that has stopped. */
  const retry = 1000;
  /** How much of a stack trace is sent, in characters. The tool takes 32 KiB. */
  const longestTrace = 8000;

  const panel = document.createElement("div");
  panel.id = "tickwire-problem";
  panel.role = "alert";
  panel.style.cssText = `all: initial; position: fixed; inset: 0 0 auto; z-index: 2147483647;
    max-height: 40vh; overflow: auto; padding: 1em; border-bottom: 3px solid #f55;
    background: #200; color: #fdd; font: 14px/1.5 ui-monospace, monospace; white-space: pre-wrap;
    overflow-wrap: anywhere; user-select: text`;
  const hide = panel.appendChild(document.createElement("button"));
  hide.textContent = "Hide";
  hide.style.cssText = `all: revert; float: right; margin-left: 1em; cursor: pointer`;
  hide.onclick = () => panel.remove();
  const text = panel.appendChild(new Text());

  let socket;
  let trace = "";
  const sendTrace = () => {
    if (!trace || socket.readyState !== WebSocket.OPEN) return;
    socket.send(trace.slice(0, longestTrace));
    trace = "";
  };
  // A step that is predicted, or run between peers, panics here first. The client logs Go's report.
  const logError = console.error;
  console.error = (...said) => {
    logError(...said);
    if (typeof said[0] !== "string" || !/^goroutine \d+ /m.test(said[0])) return;
    trace = said[0];
    sendTrace();
  };

  const listen = () => {
    socket = new WebSocket(`${location.origin.replace("http", "ws")}/tickwire/dev`);
    socket.onopen = sendTrace;
    socket.onclose = () => setTimeout(listen, retry);
    socket.onmessage = ({ data }) => {
      const news = JSON.parse(data);
      text.data = news.problem || news.panic;
      if (news.build && news.build !== build) location.reload();
      else if (text.data) document.documentElement.append(panel);
      else panel.remove();
    };
  };
  listen();
}
