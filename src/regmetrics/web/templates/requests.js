const find = (selector, within = document) => within.querySelector(selector);
const findAll = (selector, within = document) => [...within.querySelectorAll(selector)];

/** The server's JSON. A failure throws an Error with a sentence, and `status` 0 if nobody answered. */
async function ask(address, method = "GET", body = undefined) {
  let response, reply;
  try {
    response = await fetch(address, {
      method,
      body,
      headers: { Accept: "application/json", "X-XSRFToken": XSRF },
      signal: method === "PUT" ? undefined : AbortSignal.timeout(15000),
    });
    reply = await response.json();
  } catch {
    throw Object.assign(new Error(NO_SERVER), { status: 0 });
  }
  if (!response.ok) throw Object.assign(new Error(reply.problem), { status: response.status });
  return reply;
}
