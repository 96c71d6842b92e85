// Calls to the public API. Paths are relative, so that a proxy may serve all under a prefix.

import { replaceKey, storedKey } from "./key.js";
import { withQuery } from "./route.js";

const UNREACHABLE = {
  title: "The service cannot be reached",
  detail: "Check that it is running and that you are connected.",
};

const UNREADABLE = {
  title: "The file cannot be read",
  detail: "It has changed since you chose it, or it is a folder. Choose the file again.",
};

/** An RFC 9457 problem document, as an error. */
export class Problem extends Error {
  constructor({ title, detail, status, errors = [] }) {
    super(detail);
    Object.assign(this, { title, detail, status, errors });
  }

  /** Whether the same request may succeed a moment later. */
  get isPassing() {
    return this.status === undefined || this.status >= 502;
  }
}

export async function get(path, query, signal) {
  return (await call(withQuery(path, query), { signal })).json();
}

export async function post(path, body, signal) {
  return (await call(path, { method: "POST", body: JSON.stringify(body), signal })).json();
}

export async function remove(path) {
  await call(path, { method: "DELETE" });
}

export async function getFile(path) {
  return (await call(path)).blob();
}

/** Make a job of a file. `onProgress` is told the share that has been sent. */
export async function upload(kind, file, options, onProgress = () => {}) {
  // In the middle of a request, this failure would look like one of the network.
  const firstByte = file.slice(0, 1).arrayBuffer();
  await firstByte.catch(() => Promise.reject(new Problem(UNREADABLE)));
  const send = (headers) => sendFile(withQuery(`v1/${kind}`, options), file, headers, onProgress);
  return (await exchange(send)).json();
}

function call(path, init) {
  return exchange((headers) => fetch(path, { ...init, headers }));
}

/** Send a request with the key, and again with another for as long as the key is refused. */
async function exchange(send) {
  for (;;) {
    const key = storedKey();
    const response = await send(key ? { Authorization: `Bearer ${key}` } : {}).catch((error) => {
      throw error.name === "AbortError" ? error : new Problem(UNREACHABLE);
    });
    if (response.ok) return response;
    const problem = await problemOf(response);
    if (problem.type !== "urn:tagtide:key-needed") throw new Problem(problem);
    await replaceKey(key);
  }
}

// A proxy in front of the service answers with pages of its own.
function problemOf(response) {
  const { status } = response;
  const detail = `It answered with status ${status}. A proxy in front of it may be the cause.`;
  return response.json().catch(() => ({ title: "The service did not answer", detail, status }));
}

// Unlike fetch, XMLHttpRequest tells how an upload is going.
function sendFile(path, file, headers, onProgress) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", path);
    request.setRequestHeader("Content-Type", "application/octet-stream");
    for (const header of Object.entries(headers)) request.setRequestHeader(...header);
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    request.onload = () => resolve(new Response(request.response, { status: request.status }));
    request.onerror = reject;
    request.send(file);
  });
}
