// Sends a mark to lsq mark. In a pack, pack.js takes the place of this module.

const PATIENCE_MS = 15000;

export function post(address, fields) {
  const _xsrf = document.querySelector("nav").dataset.xsrf;
  const body = new URLSearchParams({ ...fields, _xsrf });
  return fetch(address, { method: "POST", body, signal: AbortSignal.timeout(PATIENCE_MS) });
}
