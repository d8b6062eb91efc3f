import "./FilterBox.css";

import { useId, useRef, useState, type KeyboardEvent } from "react";
import { useHotkeys } from "../hooks/useHotkeys";
import {
  formatFilter,
  parseFilters,
  sameFilter,
  splitTerms,
  toEditableText,
  withFilters,
  type Filter,
} from "../lib/filters";
import type { TimeWindow } from "../lib/timeWindow";
import { parseTraceReference } from "../lib/traceId";
import { traceHref } from "../state/links";
import { navigate } from "../state/location";
import type { Filters } from "../state/search";
import { Icon } from "./Icon";
import { IconButton } from "./IconButton";
import { useSuggestions, type Suggestion } from "./useSuggestions";

interface Props {
  filters: Filters;
  /** Where suggestions come from. */
  window: TimeWindow;
  placeholder: string;
}

/** The search box: the filters in force as chips, then text that becomes more of them, or opens a trace. */
export function FilterBox({ filters, window, placeholder }: Props) {
  const input = useRef<HTMLInputElement>(null);
  const listId = useId();
  const [text, setText] = useState("");
  const [open, setOpen] = useState(false);
  const [active, setActive] = useState(-1);
  // A chip that is being edited stays in force until its replacement is entered.
  const [edited, setEdited] = useState<Filter>();
  const suggestions = useSuggestions(text, filters.schema, window, open);
  const chips = filters.all.filter((filter) => !edited || !sameFilter(filter, edited));
  useHotkeys({ "/": () => input.current?.focus() });

  const type = (next: string) => {
    setText(next);
    setActive(-1);
    setOpen(true);
  };
  const reset = () => {
    setText("");
    setActive(-1);
    setOpen(false);
    setEdited(undefined);
  };
  const apply = (added: Filter[]) => {
    filters.set(withFilters(chips, added, filters.schema));
    reset();
  };
  const edit = (filter: Filter) => {
    setEdited(filter);
    type(toEditableText(filter));
    input.current?.focus();
  };
  const accept = ({ result }: Suggestion) => {
    const earlier = splitTerms(text).slice(0, -1);
    if (typeof result === "string") type([...earlier, result].join(" "));
    else apply([...parseFilters(earlier.join(" "), filters.schema), result]);
  };

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.nativeEvent.isComposing) return;
    const chosen = open ? suggestions[active] : undefined;
    const completion = chosen ?? (open && text ? suggestions[0] : undefined);
    const lastChip = chips.at(-1);
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      setOpen(true);
      setActive(step(active, event.key === "ArrowDown" ? 1 : -1, suggestions.length));
    } else if (event.key === "Enter") {
      if (chosen) accept(chosen);
      else if (!openTrace(text)) apply(parseFilters(text, filters.schema));
    } else if (event.key === "Tab" && !event.shiftKey && completion) {
      accept(completion);
    } else if (event.key === "Backspace" && !text && lastChip && !event.repeat) {
      filters.remove(lastChip);
    } else if (event.key === "Escape") {
      if (!open) input.current?.blur();
      else if (edited) reset();
      else setOpen(false);
    } else {
      return;
    }
    event.preventDefault();
  };

  const expanded = open && suggestions.length > 0;
  return (
    <div className="search-field filter-box" role="search">
      <Icon name="search" />
      <div className="filter-box-terms">
        {chips.map((filter, index) => (
          <Chip key={index} filter={filter} onEdit={() => edit(filter)} onRemove={() => filters.remove(filter)} />
        ))}
        <input
          ref={input}
          type="text"
          role="combobox"
          aria-label="Filter"
          aria-autocomplete="list"
          aria-expanded={expanded}
          aria-controls={expanded ? listId : undefined}
          aria-activedescendant={expanded && suggestions[active] ? `${listId}-${active}` : undefined}
          autoCapitalize="off"
          autoComplete="off"
          spellCheck={false}
          placeholder={chips.length > 0 ? "Add a filter" : placeholder}
          value={text}
          onChange={(event) => type(event.target.value)}
          onFocus={() => setOpen(true)}
          onClick={() => setOpen(true)}
          onBlur={() => (edited ? reset() : setOpen(false))}
          onKeyDown={onKeyDown}
          onPaste={(event) => {
            if (!text && openTrace(event.clipboardData.getData("text"))) event.preventDefault();
          }}
        />
      </div>
      {chips.length > 0 ? (
        <IconButton className="quiet small" icon="close" label="Clear all filters" onClick={() => filters.set([])} />
      ) : (
        <kbd className="wide-only">/</kbd>
      )}
      {expanded && <SuggestionList id={listId} suggestions={suggestions} active={active} onAccept={accept} />}
    </div>
  );
}

/** Returns whether the text named a trace. */
function openTrace(text: string): boolean {
  const reference = parseTraceReference(text);
  if (reference) navigate(traceHref(reference.traceId, reference.spanId));
  return reference !== undefined;
}

/** Cycles through the options and -1, which stands for the text as typed. */
function step(active: number, by: number, count: number): number {
  return ((active + 1 + by + count + 1) % (count + 1)) - 1;
}

function Chip({ filter, onEdit, onRemove }: { filter: Filter; onEdit: () => void; onRemove: () => void }) {
  const text = formatFilter(filter);
  return (
    <span className="filter-chip" data-excludes={filter.operator === "!="}>
      <button type="button" className="truncate" aria-label={`Edit ${text}`} title={text} onClick={onEdit}>
        {filter.key}
        {filter.operator}
        <b>{filter.value}</b>
      </button>
      <button type="button" aria-label={`Remove ${text}`} onClick={onRemove}>
        <Icon name="close" size={11} />
      </button>
    </span>
  );
}

interface SuggestionListProps {
  id: string;
  suggestions: Suggestion[];
  active: number;
  onAccept: (suggestion: Suggestion) => void;
}

function SuggestionList({ id, suggestions, active, onAccept }: SuggestionListProps) {
  return (
    // The focus must stay in the text field, whose blur closes this list.
    <div className="suggestions floating" onMouseDown={(event) => event.preventDefault()}>
      <ul id={id} role="listbox" aria-label="Suggestions" tabIndex={-1}>
        {suggestions.map((suggestion, index) => (
          <li
            key={suggestion.label}
            id={`${id}-${index}`}
            ref={index === active ? reveal : undefined}
            role="option"
            aria-selected={index === active}
            onClick={() => onAccept(suggestion)}
          >
            <span className="mono truncate">{suggestion.label}</span>
            <span className="muted figure">{suggestion.hint}</span>
          </li>
        ))}
      </ul>
      <p>
        <span>
          <code>=</code> is
        </span>
        <span>
          <code>!=</code> is not
        </span>
        <span>
          <code>~=</code> contains
        </span>
        <span>
          <code>&gt;=</code> at least
        </span>
        <span className="wide-only">
          <kbd>Tab</kbd> completes
        </span>
      </p>
    </div>
  );
}

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}
