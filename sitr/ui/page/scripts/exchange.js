// The server draws the whole page. This script tells it what the user did and where she is looking,
// and shows its answer. Gradio provides element, props and server.

const BUSY_MS = 200;
// Asking takes time from the work, so while nothing changes the page asks less often.
const SLOWEST_BUSY_MS = 1000;
const IDLE_MS = 2000;
// After this the page stops asking, so that an unattended login can lapse.
const AWAY_MS = 10 * 60 * 1000;
const FRESH = {
  screen: "work",
  tab: "plan",
  pane: "chat",
  query: "",
  only: "",
  page: 0,
  menu: false,
  deleting: "",
  notice: "",
};

const root = element.querySelector("#sitr");
const find = (selector) => root.querySelector(selector);
const inAddress = () => location.hash.slice(1);
const browserLanguage = navigator.language.startsWith("ar") ? "ar" : null;
const view = {
  ...FRESH,
  conversation: inAddress(),
  language: localStorage.sitrLanguage ?? browserLanguage,
  sending: "",
};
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
  if (reply?.broken) [stamp, props.page] = ["", reply.broken];
  const box = find("#message");
  if (box && sent.act?.do === "send" && (!reply?.stamp || reply.notice))
    box.value ||= sent.act.value;
  if (!reply?.stamp) {
    [busy, waiting.length] = [false, 0];
    return false;
  }
  if (reply.notice) view.notice = reply.notice;
  if (view.conversation !== asked) return (busy = false);
  view.conversation = reply.conversation;
  if (inAddress() !== view.conversation)
    history.replaceState(null, "", `${location.pathname}#${view.conversation}`);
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
  Object.assign(document.documentElement, {
    lang: reply.language,
    dir: reply.language === "ar" ? "rtl" : "ltr",
  });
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
  const pending = busy || moved || waiting.length > 0;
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
    // At another width the lines wrap anew, and the chat would open on an older message.
    const place = `${box.dataset.place} ${box.id === "log" && box.offsetWidth}`;
    if (places[box.id] === place) continue;
    places[box.id] = box.offsetParent ? place : "";
    // A long reply is read from its start, under the message that it answers.
    box.scrollTop = ([...box.querySelectorAll("[data-anchor]")].at(-1)?.offsetTop ?? 0) - 16;
  }
}

// One request at a time, so that an older picture never replaces a newer one.
(async () => {
  let pause = BUSY_MS;
  for (;;) {
    const [before, fresh] = [stamp, moved];
    const unfinished = await exchange();
    pause = fresh || stamp !== before ? BUSY_MS : Math.min(pause * 1.3, SLOWEST_BUSY_MS);
    if (moved || (waiting.length && !busy)) continue;
    await new Promise((resolve) => {
      wake = resolve;
      if (unfinished || isWatched()) setTimeout(resolve, unfinished ? pause : IDLE_MS);
    });
  }
})();
