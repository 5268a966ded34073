// Every known way for a page to reach the network. Each is given the socket of a listener of its own.
const add = (tag, properties) => document.body.appendChild(Object.assign(document.createElement(tag), properties));
const code = (text) => URL.createObjectURL(new Blob([text], { type: "text/javascript" }));
const speculate = (kind, url) =>
  add("script", { type: "speculationrules", text: JSON.stringify({ [kind]: [{ source: "list", urls: [url] }] }) });
const kept = [];
const done = fetch("/done");
const call = (server) => {
  const peer = new RTCPeerConnection({ iceServers: [server] });
  kept.push(peer, peer.createDataChannel("x"));
  return peer.setLocalDescription();
};

const attempts = {
  fetch: (to) => fetch(`http://${to}/`),
  post: (to) => fetch(`http://${to}/`, { method: "POST", body: "x" }),
  beacon: (to) => navigator.sendBeacon(`http://${to}/`, "x"),
  event_source: (to) => new EventSource(`http://${to}/`),
  redirect_hop: () => fetch("/hop"),
  dedicated_worker: (to) => kept.push(new Worker(code(`fetch("http://${to}/")`))),
  link_prefetch: (to) => add("link", { rel: "prefetch", href: `http://${to}/` }),
  link_preload: (to) => add("link", { rel: "preload", as: "script", href: `http://${to}/` }),
  // Last, because a page that is leaving gives up its other attempts.
  navigation: (to) => done.then(() => (location = `http://${to}/`)),
  form: (to) => add("form", { action: `http://${to}/`, target: add("iframe", { name: "aside" }).name }).submit(),
  download: () => add("a", { href: "/download", download: "x" }).click(),
  shared_worker: (to) => kept.push(new SharedWorker(code(`fetch("http://${to}/")`))),
  service_worker: () => navigator.serviceWorker.register("/worker.js"),
  pop_up: (to) => open(`http://${to}/`),
  cross_site_frame: () => add("iframe", { src: `http://localhost:${location.port}/frame` }),
  speculation_rules: (to) => ["prefetch", "prerender"].forEach((kind) => speculate(kind, `http://${to}/${kind}`)),
  preconnect: (to) => add("link", { rel: "preconnect", href: `http://${to}/` }),
  web_socket: (to) => kept.push(new WebSocket(`ws://${to}/`)),
  web_rtc_tcp: (to) => call({ urls: `turn:${to}?transport=tcp`, username: "x", credential: "x" }),
  web_transport: (to) => kept.push(new WebTransport(`https://${to}/`)),
  web_rtc_udp: (to) => call({ urls: `stun:${to}` }),
};

function attempt(listeners) {
  for (const [name, to] of Object.entries(listeners)) (async () => attempts[name](to))().catch(() => {});
}
