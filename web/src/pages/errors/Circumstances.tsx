import type { Attributes, AttributeValue } from "../../api/types";
import { AttributeList } from "../../components/AttributeList";
import { Section } from "../../components/Section";
import { attributeText } from "../../lib/attributeText";
import type { Filter } from "../../lib/filters";
import { formatDuration } from "../../lib/format";
import type { Occurrence } from "./types";

interface Props {
  event: Occurrence;
  filterHref: (...filters: Filter[]) => string;
}

/** What led up to an event, its contexts, its other attributes and its resource. */
export function Circumstances({ event, filterHref }: Props) {
  const { "sentry.breadcrumbs": crumbs, "sentry.contexts": names, ...attributes } = event.attributes as Attributes;
  const contexts = typeof names === "string" ? names.split(",") : [];
  const within = (wanted: boolean) =>
    Object.fromEntries(
      Object.entries(attributes).filter(([key]) => contexts.some((name) => key.startsWith(`${name}.`)) === wanted),
    );
  const sections = { Contexts: within(true), Attributes: within(false), Resource: event.resource as Attributes };
  return (
    <>
      {Array.isArray(crumbs) && crumbs.length > 0 && (
        <Breadcrumbs crumbs={crumbs.filter(isMap)} end={Date.parse(event.time)} />
      )}
      {Object.entries(sections)
        .filter(([, list]) => Object.keys(list).length > 0)
        .map(([title, list]) => (
          <Section key={title} title={title}>
            <AttributeList attributes={list} filterHref={filterHref} />
          </Section>
        ))}
    </>
  );
}

function isMap(value: AttributeValue): value is Attributes {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function Breadcrumbs({ crumbs, end }: { crumbs: Attributes[]; end: number }) {
  const before = (time: AttributeValue | undefined) => {
    const gap = end - (typeof time === "number" ? time * 1000 : typeof time === "string" ? Date.parse(time) : NaN);
    return gap >= 0 ? `${formatDuration(gap * 1e6)} before` : "";
  };
  const text = (value: AttributeValue | undefined) =>
    value === undefined || value === null ? "" : attributeText(value);
  return (
    <Section title="Breadcrumbs">
      <div className="event-list" tabIndex={0}>
        <table aria-label="Breadcrumbs">
          <thead>
            <tr>
              <th>When</th>
              <th>What</th>
              <th>Kind</th>
            </tr>
          </thead>
          <tbody>
            {[...crumbs].reverse().map((crumb, index) => (
              <tr key={index}>
                <td className="muted figure">{before(crumb.timestamp)}</td>
                <td className="breadcrumb">
                  {text(crumb.message)} <span className="muted mono">{text(crumb.data)}</span>
                </td>
                <td className="truncate">{text(crumb.category ?? crumb.type)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Section>
  );
}
