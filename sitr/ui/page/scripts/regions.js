// Puts the regions that the server sent into the page. Gradio provides element.

const root = element.querySelector("#sitr");
const regions = new Map([["page", root.firstElementChild]]);

const stamps = () => [...regions.values()].flatMap((node) => node.stamp ?? []);

function redraw(changed) {
  for (const [name, stamp, html] of changed) {
    const parsed = Object.assign(document.createElement("template"), { innerHTML: html });
    const fresh = parsed.content.firstElementChild;
    if (!regions.has(name)) regions.set(name, fresh.cloneNode());
    patch(Object.assign(regions.get(name), { region: name, stamp }), fresh);
  }
  for (const [name, node] of regions) if (!root.contains(node)) regions.delete(name);
}

const identity = (node) =>
  node.region ??
  node.dataset?.region ??
  `${node.nodeName} ${node.id || node.getAttribute?.("class")}`;

// A node that stays is never moved, since that would lose its focus and its scroll.
function patch(node, fresh) {
  if (!(node instanceof Element)) {
    if (node.data !== fresh.data) node.data = fresh.data;
    return;
  }
  for (const name of node.getAttributeNames())
    if (!fresh.hasAttribute(name)) node.removeAttribute(name);
  for (const { name, value } of fresh.attributes)
    if (node.getAttribute(name) !== value) node.setAttribute(name, value);

  const rest = [...node.childNodes];
  for (const child of fresh.childNodes) {
    // Text is matched only in place: all white space is alike.
    const candidates = child instanceof Element ? rest : rest.slice(0, 1);
    const at = candidates.findIndex((old) => identity(old) === identity(child));
    const passed = rest.splice(0, at + 1);
    const inner = regions.get(child.dataset?.region);
    const kept = passed.pop() ?? node.insertBefore(inner ?? child.cloneNode(), rest[0] ?? null);
    for (const old of passed) old.remove();
    if (!inner) patch(kept, child);
  }
  for (const old of rest) old.remove();
}
