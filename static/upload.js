// Sends the upload form's file with tus, so that it shows progress and survives a dropped
// connection or a reload. Without JavaScript the form posts the file in one piece.
const CHUNK_BYTES = 64 * 1024 * 1024;
const MOST_FAILURES = 30;

class Refusal extends Error {}

function call(form, method, url, headers, body, onProgress) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open(method, url);
    const always = { "Tus-Resumable": "1.0.0", "X-CSRFToken": form.csrfmiddlewaretoken.value };
    for (const [name, value] of Object.entries({ ...always, ...headers })) request.setRequestHeader(name, value);
    request.upload.onprogress = onProgress;
    request.onerror = () => reject(new Error("The connection dropped."));
    request.onload = () => {
      if (request.status < 400 || (method === "HEAD" && request.status < 500)) return resolve(request);
      const json = request.getResponseHeader("Content-Type") === "application/json";
      const message = json ? JSON.parse(request.responseText).detail : `The site answered ${request.status}.`;
      // 409 means that the site is at another offset, which the next attempt asks for.
      reject(request.status < 500 && request.status !== 409 ? new Refusal(message) : new Error(message));
    };
    request.send(body);
  });
}

async function locate(form, file, bookmark) {
  const known = localStorage.getItem(bookmark);
  if (known) {
    const state = await call(form, "HEAD", known);
    if (state.status === 200) return [known, state];
  }
  const name = btoa(String.fromCharCode(...new TextEncoder().encode(file.name)));
  const headers = { "Upload-Length": file.size, "Upload-Metadata": `filename ${name}` };
  const state = await call(form, "POST", form.dataset.resumable, headers);
  const url = new URL(state.getResponseHeader("Location")).pathname;
  localStorage.setItem(bookmark, url);
  return [url, state];
}

// A submission starts with the texts of the one before it, which are what the form showed.
async function describe(form, page) {
  const texts = [...form.querySelectorAll("textarea")];
  if (texts.every((text) => text.value === text.defaultValue)) return;
  const body = new URLSearchParams(texts.map((text) => [text.name, text.value]));
  await call(form, "POST", `/api/v1${page}describe/`, {}, body);
}

async function send(form, file, show) {
  const bookmark = ["upload", form.dataset.resumable, file.name, file.size, file.lastModified].join(" ");
  for (let failures = 0; ; ) {
    try {
      let [url, state] = await locate(form, file, bookmark);
      while (!state.getResponseHeader("Submission-Page")) {
        const offset = Number(state.getResponseHeader("Upload-Offset"));
        const headers = { "Upload-Offset": offset, "Content-Type": "application/offset+octet-stream" };
        const chunk = file.slice(offset, offset + CHUNK_BYTES);
        state = await call(form, "PATCH", url, headers, chunk, (event) => show(offset + event.loaded));
        failures = 0;
      }
      await describe(form, state.getResponseHeader("Submission-Page"));
      localStorage.removeItem(bookmark);
      return state.getResponseHeader("Submission-Page");
    } catch (error) {
      if (error instanceof Refusal) throw error;
      if (++failures > MOST_FAILURES) throw new Error(`${error.message} Press Upload to go on from here.`);
      form.querySelector("output").textContent = `${error.message} Trying again…`;
      await new Promise((resume) => setTimeout(resume, Math.min(failures, 10) * 1000));
    }
  }
}

document.querySelector("form[data-resumable]")?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  const [button, bar, output] = ["button", "progress", "output"].map((tag) => form.querySelector(tag));
  const file = form.file.files[0];
  button.disabled = true;
  bar.hidden = false;
  try {
    window.location = await send(form, file, (sent) => {
      bar.value = sent / file.size;
      output.textContent = `${Math.floor(100 * bar.value)}%`;
    });
  } catch (error) {
    bar.hidden = true;
    output.textContent = error.message;
  } finally {
    button.disabled = false;
  }
});
