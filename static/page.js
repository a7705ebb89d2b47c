// Pages state each time in the challenge's zone. Where the reader's clock differs, add theirs.
const readerTime = new Intl.DateTimeFormat("en-GB", {
  day: "numeric", month: "short", hour: "2-digit", minute: "2-digit",
});

function addReaderTimes() {
  for (const element of document.querySelectorAll("time[data-offset]")) {
    const moment = new Date(element.dateTime);
    if (-moment.getTimezoneOffset() !== Number(element.dataset.offset)) {
      const note = document.createElement("small");
      note.textContent = ` (${readerTime.format(moment)} your time)`;
      element.append(note);
    }
    delete element.dataset.offset;
  }
}

addReaderTimes();
document.addEventListener("htmx:afterSwap", addReaderTimes);

// On a phone, the current tab may lie beyond the edge.
const tab = document.querySelector(".tabs [aria-current]");
tab?.parentElement.scrollTo({ left: tab.offsetLeft - tab.parentElement.clientWidth / 2 });
