/** The activity routes and commands of a new, empty tenant. */
export function tenantOf(server) {
  const api = server.api.asNewTenant();
  const name = api.tenant;
  const upload = (type, body, query) => ({ body, query, headers: { "Content-Type": type } });
  return {
    name,
    api,
    get: (route, query) => api.get(`activity/${route}`, query),
    csv: (table, text, query) => api.request("POST", `activity/rows/${table}`, upload("text/csv", text, query)),
    put(table, rows, query) {
      const lines = rows.map((row) => JSON.stringify(row)).join("\n");
      return api.expect("POST", `activity/rows/${table}`, upload("application/x-ndjson", lines, query));
    },
    insights: (yaml, query) => api.request("POST", "activity/insights", { body: yaml, query }),
    cli: (...words) => server.cli([...words, "--tenant", name]),
  };
}
