// Times each view under the filters that people type first.

import { asQuery, timeRoute } from "./queries.js";

export const VIEWS = {
  facets: ["facets", {}],
  chart: ["timeseries", {}],
  list: ["traces", {}],
  slowest: ["traces", { sort: "span_duration" }],
};

/** Those that the rollups can decide, and those that take a look at spans. */
export async function filtersFor(api, window) {
  const values = async (key) => {
    const query = { ...asQuery(window), facet: key, facet_limit: 10_000, service: "checkout" };
    return (await api.get("facets", query)).facets[key].map(({ value }) => value);
  };
  const users = await values("attr.user.id");
  return [
    {
      "a service": { service: "checkout" },
      "a name": { name: (await values("name"))[0] },
      "a pod": { "attr.k8s.pod.name": (await values("attr.k8s.pod.name"))[0] },
      "`attr.db.namespace`": { "attr.db.namespace": "shop" },
    },
    {
      "`min_duration`": { min_duration: "100ms" },
      "a common user": { "attr.user.id": users[0] },
      "a rare user": { "attr.user.id": users.at(-1) },
    },
  ];
}

export async function measureFilters({ api }, window, report) {
  const time = (route, query) => timeRoute(api, route, window, query, 7);
  const [shared, own] = await filtersFor(api, window);
  const plain = {};
  for (const [view, [route, query]] of Object.entries(VIEWS)) {
    plain[view] = await time(route, query);
    report.add(view, plain[view]);
    const [base, most] = view === "slowest" ? ["list", 3] : [view, view === "chart" ? 3 : 1.5];
    for (const [name, filter] of Object.entries({ ...shared, ...own })) {
      const times = await time(route, { ...query, ...filter });
      report.add(`${view} under ${name}`, times);
      if (name in shared)
        report.add(`${view} under ${name}`, times.p50 / plain[base].p50, `times the plain ${base}`, { atMost: most });
    }
  }
  for (const floor of ["150ms", "3s"])
    report.add(`list under \`min_trace_duration=${floor}\``, await time("traces", { min_trace_duration: floor }));
  report.add("breakdown by pod", await time("breakdown", { by: "attr.k8s.pod.name", sort: "p95" }));
}
