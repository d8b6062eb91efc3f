import "./Header.css";

import { useCaller, useMay } from "../api/caller";
import { Icon } from "../components/Icon";
import { IconButton } from "../components/IconButton";
import { Link } from "../components/Link";
import { chooseFiles } from "../state/imports";
import { href } from "../state/location";
import { setTheme, setZone, useTheme, useZone } from "../state/preferences";
import { signOut, token } from "../state/session";
import logo from "./logo.svg";
import { PAGES } from "./pages";
import { TenantChoice } from "./TenantChoice";

const TABS = PAGES.filter((page, index) => PAGES.findIndex(({ tab }) => tab === page.tab) === index);

export function Header({ tab, onHelp }: { tab: string | undefined; onHelp: () => void }) {
  const otherTheme = useTheme() === "dark" ? "light" : "dark";
  const utc = useZone() === "utc";
  const seesAll = useMay("operator");
  const person = useCaller()?.person;

  return (
    <header className="header">
      <Link className="header-brand" href={href("/")} aria-label="Spanfold">
        <img src={logo} alt="" width={20} height={20} />
        <span className="wide-only">Spanfold</span>
      </Link>
      <nav aria-label="Pages">
        {TABS.filter((page) => seesAll || !page.spansTenants).map((page) => (
          <Link key={page.tab} href={href(page.path)} aria-current={page.tab === tab ? "page" : undefined}>
            {page.tab}
          </Link>
        ))}
      </nav>
      <TenantChoice />
      {person && <span className="muted truncate wide-only">{person}</span>}
      <button type="button" className="button quiet wide-only" title="Import trace files" onClick={chooseFiles}>
        <Icon name="upload" />
        Import
      </button>
      <button
        type="button"
        className="button quiet"
        title={utc ? "Show local time" : "Show UTC"}
        onClick={() => setZone(utc ? "local" : "utc")}
      >
        <Icon name="clock" />
        {utc ? "UTC" : "Local"}
      </button>
      <IconButton
        className="quiet"
        icon={otherTheme === "dark" ? "moon" : "sun"}
        label={`Use the ${otherTheme} theme`}
        onClick={() => setTheme(otherTheme)}
      />
      <IconButton className="quiet wide-only" icon="keyboard" label="Keyboard shortcuts" onClick={onHelp} />
      {token.get() && <IconButton className="quiet" icon="signOut" label="Sign out" onClick={signOut} />}
    </header>
  );
}
