// Runs configurable-http-proxy so that a browser reaches no Jupyter server but its own.
//
// A student controls what their server answers, and it has the same web origin as the Hub and
// the teacher's page. So it must never answer the teacher's browser, nor a classmate's: such a
// request goes to the Hub instead, which asks for a login or refuses.
//
//   node own_server_only.mjs PATH_OF_THE_PROXY [its arguments]

import { createHmac } from "node:crypto";
import { realpathSync } from "node:fs";
import { pathToFileURL } from "node:url";

const program = pathToFileURL(realpathSync(process.argv.splice(2, 1)[0]));
const { ConfigurableProxy } = await import(new URL("../lib/configproxy.js", program));
const { targetForReq, proxyOptsForTarget } = ConfigurableProxy.prototype;
const { REGMETRICS_COOKIE_KEY: key, REGMETRICS_BASE_PATH: base } = process.env;
if (!targetForReq || !proxyOptsForTarget || !key || !base) {
  throw new Error("This version of the proxy cannot keep the servers apart.");
}

function mayReach(request, username) {
  // A service worker would outlive its student's session, on a computer that others use.
  if (request.headers["service-worker"]) return false;
  // A browser that follows a link sends no token, and one that is sent is checked by the server.
  if (/^(token|bearer) /i.test(request.headers.authorization ?? "")) return true;
  const scheme = request.headers["x-forwarded-proto"] ?? (request.socket.encrypted && "https");
  // Over HTTPS the prefix is needed: a page on another port could plant a cookie without it.
  const isSecure = /^(https|wss)/.test(scheme);
  const name = isSecure ? /^__Secure-regmetrics-server=/ : /^(__Secure-)?regmetrics-server=/;
  const sent = (request.headers.cookie ?? "").split(/;\s*/).filter((cookie) => name.test(cookie));
  const own = createHmac("sha256", key).update(username).digest("hex");
  return sent.length === 1 && sent[0].replace(name, "") === own;
}

ConfigurableProxy.prototype.targetForReq = async function (request) {
  const route = await targetForReq.call(this, request);
  const servers = `${base}user/`;
  if (!route?.prefix.startsWith(servers) || mayReach(request, route.prefix.slice(servers.length))) {
    return route;
  }
  return targetForReq.call(this, { url: `${base}hub/`, headers: request.headers });
};

// The proxy would close each connection to a socket file, and the browser's connection with it.
ConfigurableProxy.prototype.proxyOptsForTarget = function (target) {
  return { agent: this.httpAgent, ...proxyOptsForTarget.call(this, target) };
};

await import(program);
