// What the pages show, read as plain values.

import { texts } from "./browser.js";

export const query = (page) => decodeURIComponent(new URL(page.url()).search);

/** The text of each row under the header of the page's table. */
export const tableRows = async (page) => (await texts(page.getByRole("row"))).slice(1);
/** By how many pixels the page's content is too wide. */
export const overflow = (page) => page.getByRole("main").evaluate((main) => main.scrollWidth - main.clientWidth);

export const timePicker = (page) => page.getByRole("button", { name: /^Time window/ });
export const filterBox = (page) => page.getByRole("combobox", { name: "Filter" });
export const chips = (page) => texts(page.getByRole("button", { name: /^Edit / }));
export const facet = (page, title) => page.getByRole("group", { name: title, exact: true });
export const total = (page) => page.locator(".sidebar-total strong").innerText();
export const results = (page) => page.getByRole("table").getByRole("link");
export const resultNames = (page) => texts(page.locator(".result-name"));

export const spanRow = (page, name) => page.getByRole("treeitem").filter({ hasText: name });
export const spanRows = (page) => texts(page.locator(".span-label > .truncate"));
export const selectedSpan = async (page) =>
  (await texts(page.getByRole("treeitem", { selected: true }).locator(".span-label > .truncate")))[0];
export const panel = (page) => page.getByRole("complementary", { name: "Span details" });
