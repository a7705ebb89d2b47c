// Shows how far a form's files have come. If the form is refused, the chosen files stay chosen.
import { SIGNED_OUT, csrfToken, plainMessage, request, requireUnchanged } from "./sending.js";

function refusalIn(reply) {
  // A 200 is the sign-in page.
  if (reply.status === 200 || reply.status === 401) return SIGNED_OUT;
  const page = new DOMParser().parseFromString(reply.responseText, "text/html");
  const problems = [...page.querySelectorAll(".notice.error, .errorlist")].map((problem) => {
    const label = problem.closest(".field")?.querySelector("label").textContent.trim();
    return label ? `${label}: ${problem.textContent}` : problem.textContent;
  });
  return problems.join(" ").trim() || plainMessage(reply);
}

async function send(form, bar) {
  const body = new FormData(form);
  body.set("csrfmiddlewaretoken", csrfToken(form));
  const onProgress = ({ loaded, total }) => { bar.value = loaded / total; };
  const reply = await request("POST", location.href, { headers: { "X-Progress": "1" }, body, onProgress }).catch(async (error) => {
    await requireUnchanged([...body.values()].filter((value) => value instanceof File));
    throw new Error(`${error.message} Press the button to try again.`);
  });
  if (reply.status !== 204) throw new Error(refusalIn(reply));
  return reply.getResponseHeader("Location");
}

document.querySelector("form[data-progress]")?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const [button, bar, output] = ["button", "progress", "output"].map((tag) => event.target.querySelector(tag));
  [button.disabled, bar.hidden, output.hidden] = [true, false, true];
  try {
    location.assign(await send(event.target, bar));
  } catch (error) {
    [button.disabled, bar.hidden, output.hidden] = [false, true, false];
    output.textContent = error.message;
  }
});
