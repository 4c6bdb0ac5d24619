// The body of the Gradio component's js_on_load, which is given element, props, server and upload.
// The server draws the whole page. This script only reports what the user did and where she is looking.

const BUSY_MS = 200;
const IDLE_MS = 2000;
// After this the page stops asking, so that an unattended login can lapse.
const AWAY_MS = 10 * 60 * 1000;
const FRESH = { screen: "work", tab: "plan", pane: "chat", query: "", only: "", page: 0, menu: false, deleting: "", notice: "" };
const ARROWS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -1, ArrowDown: 1 };

const root = element.querySelector("#sitr");
const find = (selector) => root.querySelector(selector);
const inAddress = () => location.hash.slice(1);
const browserLanguage = navigator.language.startsWith("ar") ? "ar" : null;
const view = { ...FRESH, conversation: inAddress(), language: localStorage.sitrLanguage ?? browserLanguage, sending: "" };
const waiting = [];
const places = {};
let stamp = "";
let busy = false;
let moved = true;
let typing = null;
let focusNext = "";
let touched = Date.now();
let wake = () => {};

const isWatched = () => !document.hidden && Date.now() - touched < AWAY_MS;

function look(changes) {
  if ("conversation" in changes) {
    if (changes.conversation !== view.conversation) {
      waiting.length = 0;
      if (find("#message")) find("#message").value = "";
    }
    Object.assign(view, FRESH);
  }
  Object.assign(view, changes);
  moved = true;
  root.dataset.settled = false;
  wake();
}

function act(fields) {
  // A control moved twice before its first change went out counts once.
  const earlier = waiting.findIndex((other) => fields.control && other.control === fields.control);
  waiting.splice(earlier < 0 ? waiting.length : earlier, 1, fields);
  look({ notice: "" });
}

const seen = () => find("[data-seen]")?.dataset.seen;

function nextAct() {
  const next = waiting.findIndex((fields) => !busy || fields.urgent);
  // Words name the plan that was on the screen when they were typed; edits follow one another.
  return next < 0 ? null : { seen: seen(), ...waiting.splice(next, 1)[0] };
}

async function exchange() {
  moved = false;
  const sent = { act: nextAct(), stamp };
  const queued = waiting.filter((fields) => fields.do === "send").map((fields) => fields.value);
  const asked = view.conversation;
  busy ||= Boolean(sent.act);
  const reply = await server.exchange({ ...sent, view: { ...view, queued } }).catch(() => null);
  root.dataset.offline = !reply;
  // The records cannot be read, so there is no page to draw around the reason.
  if (reply?.broken) [stamp, props.page] = ["", Object.assign(document.createElement("p"), { className: "alert", role: "alert", textContent: reply.broken }).outerHTML];
  if (!reply?.stamp) {
    [busy, waiting.length] = [false, 0];
    if (sent.act?.do === "send" && find("#message")) find("#message").value ||= sent.act.value;
    return;
  }
  if (reply.notice) view.notice = reply.notice;
  if (view.conversation !== asked) return (busy = false);
  view.conversation = reply.conversation;
  if (inAddress() !== view.conversation) history.replaceState(null, "", `${location.pathname}#${view.conversation}`);
  busy = reply.busy;
  if (reply.html) await draw(reply);
  showValues();
  root.dataset.settled = !(reply.unfinished || moved || waiting.length || view.sending);
  return reply.unfinished;
}

async function draw(reply) {
  const focused = root.contains(document.activeElement) ? document.activeElement.id : "";
  stamp = reply.stamp;
  props.page = reply.html;
  await Promise.resolve();
  Object.assign(document.documentElement, { lang: reply.language, dir: reply.language === "ar" ? "rtl" : "ltr" });
  // Gradio patches elements by position, so the one that had the focus may now be another control.
  const wanted = document.getElementById((focusNext ||= focused));
  if (wanted) {
    wanted.focus({ preventScroll: true });
    focusNext = "";
  } else if (document.activeElement.id !== focused) {
    document.activeElement.blur();
  }
  scrollToNews();
}

function showValues() {
  const pending = busy || waiting.length > 0;
  for (const control of root.querySelectorAll("[data-shows]")) {
    const same = control.shownFor === control.id;
    control.shownFor = control.id;
    if (same && (pending || control === typing)) continue;
    if (control.type === "checkbox") control.checked = control.dataset.shows === "True";
    else if (control.value !== control.dataset.shows) control.value = control.dataset.shows;
  }
}

function scrollToNews() {
  for (const box of root.querySelectorAll("[data-place]")) {
    if (!box.offsetParent || places[box.id] === box.dataset.place) continue;
    places[box.id] = box.dataset.place;
    // A long reply is read from its start, under the message that it answers.
    box.scrollTop = ([...box.querySelectorAll("[data-anchor]")].at(-1)?.offsetTop ?? 0) - 16;
  }
}

async function send(file, purpose) {
  if (!file) return;
  const limits = find("#choose-table").dataset;
  const most = window.gradio_config.max_file_size;
  if (file.size > most) return look({ notice: limits.tooLarge.replace("#", most / 2 ** 20) });
  look({ ...(purpose === "upload" ? { conversation: "" } : {}), sending: file.name, notice: "" });
  const to = view.conversation;
  const sent = await upload(file).catch(() => null);
  look({ sending: "" });
  if (!sent) return look({ notice: limits.failed });
  if (view.conversation !== to) look({ conversation: to });
  act({ do: purpose, path: sent.path, value: file.name });
}

const LOCAL = {
  choose: ({ value }) => find(value).click(),
  reload: () => location.reload(),
  theme: () => (localStorage.sitrTheme = document.body.classList.toggle("dark") ? "dark" : "light"),
  language: ({ value }) => {
    look({ language: (localStorage.sitrLanguage = value) });
    if (view.conversation) act({ do: "language", value });
  },
};

root.addEventListener("click", ({ target }) => {
  const button = target.closest("button, .backdrop");
  if (!button || button.ariaDisabled === "true") return;
  const { look: changes, local, focus, once, ...fields } = button.dataset;
  // An approval or an answer is never kept for later, so a double click is one click.
  if (once && (busy || waiting.length)) return;
  focusNext = focus ?? "";
  if (local) return LOCAL[local](fields);
  if (changes) look(JSON.parse(changes));
  if (fields.do) act(once ? { ...fields, seen: seen() } : fields);
});

root.addEventListener("focusin", () => (focusNext = ""));

root.addEventListener("change", ({ target }) => {
  const { do: what, column, field } = target.dataset;
  if (target.type === "file") {
    send(target.files[0], what);
    target.value = "";
  } else if (what) {
    typing = null;
    const value = target.type === "checkbox" ? String(target.checked) : target.value;
    act({ do: what, column, field, value, control: target.id });
  }
});

root.addEventListener("input", ({ target }) => {
  if (target.type === "text" || target.type === "search") typing = target;
  if (target.dataset.filter) look({ [target.dataset.filter]: target.value, page: 0 });
});

root.addEventListener("submit", (event) => {
  if (event.target.id !== "composer") return;
  event.preventDefault();
  const box = find("#message");
  if (box.value.trim()) act({ do: "send", value: box.value, seen: seen() });
  box.value = "";
});

root.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (key === "Escape") {
    find("#keep, #close-menu")?.click();
  } else if (key === "Enter" && target.id === "message" && !event.shiftKey && !event.isComposing) {
    event.preventDefault();
    target.form.requestSubmit();
  } else if (target.role === "tab" && key in ARROWS) {
    const tabs = [...target.parentElement.children];
    const step = ARROWS[key] * (document.dir === "rtl" && /Left|Right/.test(key) ? -1 : 1);
    const next = tabs.at((tabs.indexOf(target) + step) % tabs.length);
    next.focus();
    next.click();
  } else if (target.matches("select[data-do]:not(:open)") && key in ARROWS) {
    // On a closed list each arrow press would change the plan.
    event.preventDefault();
    target.showPicker();
  }
});

root.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
root.addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  send(event.dataTransfer.files[0], "upload");
});
window.addEventListener("hashchange", () => look({ conversation: inAddress() }));
for (const sign of ["visibilitychange", "pointermove", "keydown"]) {
  document.addEventListener(sign, () => {
    if (sign === "visibilitychange" || !isWatched()) wake();
    touched = Date.now();
  });
}
if (localStorage.sitrTheme) document.body.classList.toggle("dark", localStorage.sitrTheme === "dark");

// One request at a time, so that an older picture never replaces a newer one.
(async () => {
  for (;;) {
    const unfinished = await exchange();
    if (moved || (waiting.length && !busy)) continue;
    await new Promise((resolve) => {
      wake = resolve;
      if (unfinished || isWatched()) setTimeout(resolve, unfinished ? BUSY_MS : IDLE_MS);
    });
  }
})();
