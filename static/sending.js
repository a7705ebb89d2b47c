// What both kinds of upload share: a request that notices a stall, and messages that say what to do.
const STALL_SECONDS = 20;
// After its last byte, the site may still be storing the body.
const REPLY_SECONDS = 120;

export const SIGNED_OUT = "Your session has ended. Sign in again in another tab, then press the button here once more.";
export const STALE_PAGE = "This page is out of date. Reload it, and choose the file again.";

// Another attempt would end the same way.
export class Refusal extends Error {}

// From the cookie, since a sign-in in another tab changes the token that the page was given.
export function csrfToken(form) {
  return document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] ?? form.csrfmiddlewaretoken.value;
}

export function request(method, url, { headers = {}, body, signal, onProgress }) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const sending = new XMLHttpRequest();
    const stop = (error) => { reject(error); sending.abort(); };
    const cancel = () => stop(signal.reason);
    let watchdog;
    const expectMoreWithin = (seconds) => {
      clearTimeout(watchdog);
      watchdog = setTimeout(() => stop(new Error("The upload has stalled.")), 1000 * seconds);
    };
    sending.open(method, url);
    for (const [name, value] of Object.entries(headers)) sending.setRequestHeader(name, value);
    sending.upload.onprogress = (event) => {
      expectMoreWithin(event.loaded < event.total ? STALL_SECONDS : REPLY_SECONDS);
      onProgress?.(event);
    };
    sending.onload = () => resolve(sending);
    sending.onerror = () => reject(new Error("The connection dropped."));
    sending.onloadend = () => {
      clearTimeout(watchdog);
      signal?.removeEventListener("abort", cancel);
    };
    signal?.addEventListener("abort", cancel);
    expectMoreWithin(STALL_SECONDS);
    sending.send(body);
  });
}

// A browser refuses to read a file that has changed since it was chosen, and reports that as a dropped connection.
export async function requireUnchanged(files) {
  for (const file of files) {
    try {
      await file.slice(0, 1).arrayBuffer();
    } catch {
      throw new Refusal(`${file.name} has changed or moved since you chose it. Choose it again.`);
    }
  }
}

export function plainMessage(reply) {
  const type = reply.getResponseHeader("Content-Type") ?? "";
  if (reply.responseText && type.startsWith("application/json")) {
    const errors = JSON.parse(reply.responseText);
    return errors.detail ?? Object.values(errors).flat().join(" ");
  }
  return (type.startsWith("text/plain") && reply.responseText.trim()) || `The site answered ${reply.status}.`;
}
