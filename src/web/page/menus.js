// What the menus remember from one visit to the next, and take from an address.

import { byId, notify } from "./dom.js";

/** @type {() => (HTMLSelectElement | HTMLInputElement)[]} */
const remembered = () => [...document.querySelectorAll("[data-remembered]")].map(({ id }) => byId(id));

/** @type {(menu: HTMLSelectElement, value: ?string) => boolean} Whether the menu has it. */
export function choose(menu, value) {
  const option = [...menu.options].find((own) => own.value === value);
  if (option) option.selected = true;
  return Boolean(option);
}

/** @type {() => void} */
export function rememberMenus() {
  const entries = remembered().map((control) => [control.id, control instanceof HTMLSelectElement ? control.value : control.checked]);
  localStorage.setItem("menus", JSON.stringify(Object.fromEntries(entries)));
}

/** @type {() => void} */
export function recallMenus() {
  const stored = JSON.parse(localStorage.getItem("menus") ?? "{}");
  for (const control of remembered().filter(({ id }) => id in stored)) {
    if (control instanceof HTMLSelectElement) choose(control, stored[control.id]);
    else control.checked = stored[control.id];
  }
}

/** @type {(query: URLSearchParams, menus: string[]) => void} */
export function takeMenusFrom(query, menus) {
  for (const id of menus.filter((own) => query.has(own))) {
    if (!choose(byId(id), query.get(id))) notify(`There is no "${query.get(id)}" here, so ${byId(id).value} is used.`);
  }
}
