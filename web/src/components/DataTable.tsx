import "./DataTable.css";

import { useVirtualizer } from "@tanstack/react-virtual";
import { useEffect, useRef, useState, type KeyboardEvent, type ReactNode } from "react";
import { useHotkeys } from "../hooks/useHotkeys";
import { cameThroughHistory } from "../state/location";
import { Icon } from "./Icon";
import { Link } from "./Link";

export interface Column<Row, Sort extends string = string> {
  title: string;
  /** A CSS grid track. */
  width: string;
  cell: (row: Row) => ReactNode;
  align?: "right";
  /** The value of `sort` that orders the list by this column, descending. */
  sort?: Sort;
}

interface Props<Row, Sort extends string> {
  label: string;
  /** Tells this list from others. A new one starts at the top, and Back returns to where the reader was in an old one. */
  listId: string;
  columns: Column<Row, Sort>[];
  rows: Row[];
  /** Makes each row a link, named by its first cell. */
  rowHref?: (row: Row) => string;
  rowHeight?: number;
  sort?: Sort;
  onSort?: (sort: Sort) => void;
  busy?: boolean;
  hasMore?: boolean;
  /** Called while the last rows are near. */
  onNearEnd?: () => void;
  /** Whether the list is scrolled, pointed at or focused, so that its rows mustn't move. */
  onReading?: (reading: boolean) => void;
}

const HEADER_HEIGHT = 30;
const OVERSCAN = 12;

/** Where the reader was in each list that they left by a link. */
const departures = new Map<string, { offset: number; row: number }>();

/** Fills the height it is given, and draws only the rows in view. */
export function DataTable<Row, Sort extends string>(props: Props<Row, Sort>) {
  return <Table key={props.listId} {...props} />;
}

function Table<Row, Sort extends string>(props: Props<Row, Sort>) {
  const { listId, columns, rows, rowHref, rowHeight = 32, onNearEnd, onReading } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const gridTemplateColumns = columns.map((column) => column.width).join(" ");
  const [departure] = useState(() => (cameThroughHistory() ? departures.get(listId) : undefined));
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    initialOffset: departure?.offset,
    paddingStart: HEADER_HEIGHT,
    overscan: OVERSCAN,
  });
  const items = virtualizer.getVirtualItems();
  const nearEnd = items.at(-1)?.index === rows.length - 1;
  const [pointed, setPointed] = useState(false);
  const [focused, setFocused] = useState(false);
  // One row takes Tab, and the arrows lead on from it. Or else Tab would never get past a list that has no end.
  const [lastFocused, setLastFocused] = useState(departure?.row);
  const tabStop = items.some(({ index }) => index === lastFocused) ? lastFocused : virtualizer.range?.startIndex;
  const reading = (virtualizer.scrollOffset ?? 0) > 0 || pointed || focused;

  useEffect(() => {
    if (nearEnd) onNearEnd?.();
  }, [nearEnd, onNearEnd]);

  useEffect(() => {
    onReading?.(reading);
    return () => onReading?.(false);
  }, [reading, onReading]);

  const linkOf = (index: number) => scroller.current?.querySelector<HTMLElement>(`[aria-rowindex="${index + 2}"] a`);
  const moveFocus = (by: number) => {
    const current = items.find(({ index }) => linkOf(index) === document.activeElement);
    const entry = (departure && linkOf(departure.row)) ?? linkOf(virtualizer.range?.startIndex ?? 0);
    const link = current ? linkOf(current.index + by) : entry;
    link?.focus({ preventScroll: true });
    link?.closest("[role=row]")?.scrollIntoView({ block: "nearest" });
  };
  useHotkeys({ j: () => moveFocus(1), k: () => moveFocus(-1) });
  const onKeyDown = (event: KeyboardEvent) => {
    if (!rowHref || (event.key !== "ArrowDown" && event.key !== "ArrowUp")) return;
    event.preventDefault();
    moveFocus(event.key === "ArrowDown" ? 1 : -1);
  };

  return (
    <div
      ref={scroller}
      className="data-table"
      role="table"
      aria-label={props.label}
      aria-rowcount={props.hasMore ? -1 : rows.length + 1}
      aria-busy={props.busy}
      tabIndex={rowHref ? undefined : 0}
      style={{ scrollPaddingTop: HEADER_HEIGHT }}
      onKeyDown={onKeyDown}
      onPointerMove={() => setPointed(true)}
      onPointerLeave={() => setPointed(false)}
      onFocus={() => setFocused(true)}
      onBlur={() => setFocused(false)}
    >
      <div role="rowgroup" style={{ height: virtualizer.getTotalSize() }}>
        <div
          className="data-table-head"
          role="row"
          aria-rowindex={1}
          style={{ gridTemplateColumns, height: HEADER_HEIGHT }}
        >
          {columns.map((column) => (
            <Heading key={column.title} column={column} sort={props.sort} onSort={props.onSort} />
          ))}
        </div>
        {items.map(({ index, start }) => {
          const row = rows[index] as Row;
          const depart = () => departures.set(listId, { offset: virtualizer.scrollOffset ?? 0, row: index });
          return (
            <div
              key={index}
              className="data-table-row"
              role="row"
              aria-rowindex={index + 2}
              aria-current={index === departure?.row || undefined}
              style={{ gridTemplateColumns, height: rowHeight, top: start }}
            >
              {columns.map(({ title, cell, align }, position) => (
                <div key={title} role="cell" data-align={align}>
                  {rowHref && position === 0 ? (
                    <Link
                      href={rowHref(row)}
                      tabIndex={index === tabStop ? 0 : -1}
                      onClick={depart}
                      onFocus={() => setLastFocused(index)}
                    >
                      {cell(row)}
                    </Link>
                  ) : (
                    cell(row)
                  )}
                </div>
              ))}
            </div>
          );
        })}
      </div>
    </div>
  );
}

type HeadingProps<Row, Sort extends string> = { column: Column<Row, Sort> } & Pick<Props<Row, Sort>, "sort" | "onSort">;

function Heading<Row, Sort extends string>({ column, sort, onSort }: HeadingProps<Row, Sort>) {
  const { title, align, sort: ownSort } = column;
  return (
    <div role="columnheader" data-align={align} aria-sort={ownSort && ownSort === sort ? "descending" : undefined}>
      {ownSort ? (
        <button type="button" title={`Sort by ${title.toLowerCase()}`} onClick={() => onSort?.(ownSort)}>
          {title}
          <Icon name="sort" size={11} />
        </button>
      ) : (
        title
      )}
    </div>
  );
}
