// Makes an element's content match new HTML while keeping focus, hover, scrolling and typed text.

export function morph(element, html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  morphChildren(element, template.content);
}

function morphChildren(parent, model) {
  const wanted = [...model.childNodes];
  const ids = new Set(wanted.map((node) => node.id));
  for (const child of [...parent.children]) if (child.id && !ids.has(child.id)) child.remove();
  let node = parent.firstChild;
  for (const next of wanted) {
    // A node with an id is never recycled as something else, and is not moved if it can stay.
    while (next.id && node && !node.id) {
      const stale = node;
      node = node.nextSibling;
      stale.remove();
    }
    if (node?.nodeName === next.nodeName && node.id === next.id) {
      morphNode(node, next);
      node = node.nextSibling;
    } else {
      parent.insertBefore(next, node);
    }
  }
  while (node) {
    const stale = node;
    node = node.nextSibling;
    stale.remove();
  }
}

function morphNode(node, next) {
  if (node.nodeType === Node.TEXT_NODE) {
    if (node.data !== next.data) node.data = next.data;
    return;
  }
  // An <output> holds the reply to its form, and a <details> stays as the visitor left it.
  if (node.nodeName === "OUTPUT") return;
  if (node.nodeName === "DETAILS") next.open = node.open;
  const { value, checked } = next;
  for (const { name } of [...node.attributes]) if (!next.hasAttribute(name)) node.removeAttribute(name);
  for (const { name, value } of next.attributes) {
    if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
  morphChildren(node, next);
  if (node.nodeName === "SELECT" && node.value !== value) node.value = value;
  if (node.type === "checkbox") node.checked = checked;
}
