// Shows how far a form's files have come. If the form is refused, the chosen files stay chosen.
const form = document.querySelector("form[data-progress]");

function refusalIn(request) {
  const reply = new DOMParser().parseFromString(request.responseText, "text/html");
  const problems = [...reply.querySelectorAll(".notice.error, .errorlist")].map((problem) => {
    const label = problem.closest(".field")?.querySelector("label").textContent.trim();
    return label ? `${label}: ${problem.textContent}` : problem.textContent;
  });
  const plain = request.getResponseHeader("Content-Type")?.startsWith("text/plain") && request.responseText;
  return problems.join(" ") || plain || (request.status ? `The site answered ${request.status}.` : "The connection dropped.");
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const [button, bar, output] = ["button", "progress", "output"].map((tag) => form.querySelector(tag));
  const request = new XMLHttpRequest();
  request.open("POST", location.href);
  request.setRequestHeader("X-Progress", "1");
  request.upload.onprogress = ({ loaded, total }) => { bar.value = loaded / total; };
  request.onloadend = () => {
    // A 200 is the sign-in page, after a session has ended.
    const next = request.status === 200 ? request.responseURL : request.getResponseHeader("Location");
    if (next) return location.assign(next);
    [button.disabled, bar.hidden, output.hidden] = [false, true, false];
    output.textContent = refusalIn(request);
  };
  [button.disabled, bar.hidden, output.hidden] = [true, false, true];
  request.send(new FormData(form));
});
