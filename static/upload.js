// Sends the upload form's file with tus, so that it shows progress and survives a dropped
// connection or a reload. Without JavaScript the form posts the file in one piece.
import { Refusal, SIGNED_OUT, STALE_PAGE, csrfToken, plainMessage, request, requireUnchanged } from "./sending.js";

const CHUNK_BYTES = 64 * 1024 * 1024;
const MOST_FAILURES = 30;
const CONFLICT = 409;
const DISK_FULL = 507;

class Upload {
  constructor(form, show) {
    Object.assign(this, { form, show, file: form.file.files[0], cancelled: new AbortController() });
    const { name, size, lastModified } = this.file;
    this.bookmark = ["upload", form.dataset.sender, form.dataset.resumable, name, size, lastModified].join(" ");
    this.url = localStorage.getItem(this.bookmark);
    this.begunEarlier = Boolean(this.url);
  }

  async send() {
    for (this.failures = 0; ; ) {
      try {
        return await this.attempt();
      } catch (error) {
        if (error instanceof Refusal) throw error;
        await requireUnchanged([this.file]);
        if (++this.failures > MOST_FAILURES) throw new Error(`${error.message} Press Upload to go on from here.`);
        this.show(`${error.message} Trying again…`);
        await new Promise((resume) => {
          setTimeout(resume, Math.min(this.failures, 10) * 1000);
          this.cancelled.signal.onabort = resume;
        });
      }
    }
  }

  async attempt() {
    let state = await this.locate();
    // Before any chunk, so that the submission has its texts from the moment that it exists.
    const texts = [...this.form.querySelectorAll("textarea")].map((text) => [text.name, text.value]);
    await this.call("POST", `${this.url}/describe/`, { body: new URLSearchParams(texts) });
    while (!state.getResponseHeader("Submission-Page")) {
      const offset = Number(state.getResponseHeader("Upload-Offset"));
      state = await this.call("PATCH", this.url, {
        headers: { "Upload-Offset": offset, "Content-Type": "application/offset+octet-stream" },
        body: this.file.slice(offset, offset + CHUNK_BYTES),
        onProgress: ({ loaded }) => this.show("", (offset + loaded) / this.file.size),
      });
      this.failures = 0;
    }
    localStorage.removeItem(this.bookmark);
    return state.getResponseHeader("Submission-Page");
  }

  async locate() {
    const known = this.url && await this.call("HEAD", this.url, { allowed: [403, 404] });
    const outdated = this.begunEarlier && known.getResponseHeader("Submission-Outdated") === "true";
    if (known?.status === 200 && !outdated) {
      this.begunEarlier = false;
      return known;
    }
    const name = btoa(String.fromCharCode(...new TextEncoder().encode(this.file.name)));
    const headers = { "Upload-Length": this.file.size, "Upload-Metadata": `filename ${name}` };
    const state = await this.call("POST", this.form.dataset.resumable, { headers });
    this.url = new URL(state.getResponseHeader("Location")).pathname;
    this.begunEarlier = false;
    localStorage.setItem(this.bookmark, this.url);
    return state;
  }

  // Returns what became of the file, since its last byte may have arrived just before.
  async discard() {
    localStorage.removeItem(this.bookmark);
    if (!this.url) return "Cancelled.";
    return this.call("DELETE", this.url, { allowed: [404], signal: null }).then(() => "Cancelled.", (error) => error.message);
  }

  async call(method, url, { headers, allowed = [], ...options }) {
    const always = { "Tus-Resumable": "1.0.0", "X-CSRFToken": csrfToken(this.form) };
    const reply = await request(method, url, { signal: this.cancelled.signal, headers: { ...always, ...headers }, ...options });
    if (reply.status < 400 || allowed.includes(reply.status)) return reply;
    if (reply.status === 401) throw new Refusal(SIGNED_OUT);
    const message = plainMessage(reply);
    if (message.startsWith("CSRF")) throw new Refusal(STALE_PAGE);
    // A conflict means that the site is at another offset, which the next attempt asks for.
    const passing = reply.status === CONFLICT || (reply.status >= 500 && reply.status !== DISK_FULL);
    throw passing ? new Error(message) : new Refusal(message);
  }
}

document.querySelector("form[data-resumable]")?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  const [button, bar, output] = ["button", "progress", "output"].map((tag) => form.querySelector(tag));
  const show = (message, share) => {
    if (share !== undefined) bar.value = share;
    output.textContent = message || `${Math.floor(100 * bar.value)}%`;
  };
  const setSending = (sending) => {
    [button.disabled, bar.hidden, form.cancel.hidden] = [sending, !sending, !sending];
    // What the form shows is what is stored.
    for (const text of form.querySelectorAll("textarea")) text.readOnly = sending;
  };
  const upload = new Upload(form, show);
  form.cancel.onclick = () => upload.cancelled.abort(new Refusal("Cancelling…"));
  setSending(true);
  try {
    location.assign(await upload.send());
  } catch (error) {
    show(error.message);
    if (upload.cancelled.signal.aborted) show(await upload.discard());
  } finally {
    setSending(false);
  }
});
