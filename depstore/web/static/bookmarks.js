// The cookie holds only under the private path. An address without it is sent there, once this browser has seen it.
// Unlike a cookie, localStorage belongs to one port.

const { root, locked } = document.body.dataset;
const known = localStorage.getItem("root");

if (!locked) {
  if (root) localStorage.setItem("root", root);
} else if (known && known !== root) {
  location.replace(known + location.href.slice(location.origin.length + root.length));
}
