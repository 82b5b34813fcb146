// Requests, and the two ways in which they fail.

/** The server understood and said no. Sending it again would not help. */
export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.isConflict = status === 409;
  }
}

const TIMEOUT = 20_000;

/** GET, or POST when there are fields. Any error but a Refusal is worth a retry. */
export async function request(url, fields) {
  let response, text;
  try {
    response = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT), ...(fields && post(fields)) });
    text = await response.text();
  } catch {
    throw new Error("The server can’t be reached.");
  }
  const address = new URL(response.url);
  const isText = response.headers.get("Content-Type")?.startsWith("text/plain");
  if (address.pathname === document.body.dataset.login || (response.status === 403 && !isText)) {
    throw new Error("You have been signed out. Sign in again in another tab first.");
  }
  if (response.ok) return { status: response.status, address, text };
  if (response.status === 404) throw new Refusal("This article is gone, or you no longer have access to it.");
  if (isText && response.status < 500) throw new Refusal(text, response.status);
  throw new Error(`The server failed (HTTP ${response.status}).`);
}

function post(fields) {
  // The cookie, not the page's token: signing in again in another tab replaces it.
  const token = document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";
  return { method: "POST", headers: { "X-CSRFToken": token }, body: new URLSearchParams(fields) };
}
