import "./App.css";

import { useState } from "react";
import { isOutOfTenant, useCaller } from "../api/caller";
import { Link } from "../components/Link";
import { Notice } from "../components/Notice";
import { useHotkeys } from "../hooks/useHotkeys";
import { href, useLocation } from "../state/location";
import { mustSignIn } from "../state/session";
import { useStore } from "../state/store";
import { CrashGuard } from "./CrashGuard";
import { FileImport } from "./FileImport";
import { Header } from "./Header";
import { findPage } from "./pages";
import { Shortcuts } from "./Shortcuts";
import { SignIn } from "./SignIn";
import { OutOfTenant } from "./TenantChoice";

export function App() {
  return useStore(mustSignIn) ? <SignIn /> : <Pages />;
}

function Pages() {
  const { pathname } = useLocation();
  const found = findPage(pathname);
  const caller = useCaller();
  const page = found ? <found.page.component id={found.id} /> : <NoSuchPage />;
  const [helping, setHelping] = useState(false);
  useHotkeys({ "?": () => setHelping(true) });
  return (
    <div className="app">
      <Header tab={found?.page.tab} onHelp={() => setHelping(true)} />
      <main>
        {/* The key gives each trace, and each page, a fresh start. */}
        <CrashGuard key={pathname}>
          {caller && isOutOfTenant(caller) ? <OutOfTenant caller={caller} /> : page}
        </CrashGuard>
      </main>
      <FileImport />
      {helping && <Shortcuts onClose={() => setHelping(false)} />}
    </div>
  );
}

function NoSuchPage() {
  const home = (
    <Link className="button primary" href={href("/")}>
      Search traces
    </Link>
  );
  return (
    <Notice icon="search" title="There is no such page" actions={home}>
      Check the address for a slip.
    </Notice>
  );
}
