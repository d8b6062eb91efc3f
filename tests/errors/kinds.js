// Kinds of input that grouping must get right. Each has a list of faults, and each fault the events that it causes.

import { randomUUID } from "node:crypto";
import { toEnvelope, toLogs } from "./fixtures.js";

/** An exception as OpenTelemetry reports it. */
const printed = (type, message, ...lines) => ({ type, message, stack: lines.join("\n") });
const body = (...lines) => ({ body: lines.join("\n") });
const sentry = (platform, event) => ({ sentry: { platform, ...event } });
const raised = (type, value, frames, more) => ({ type, value, stacktrace: frames && { frames }, ...more });
const thrown = (platform, ...values) => sentry(platform, { exception: { values } });

const python = (name) => [
  "Traceback (most recent call last):",
  `  File "/app/${name}.py", line 3, in ${name}`,
  "    return a.b(c)",
];
function pythonGroup(...members) {
  const inner = members.flatMap(([name, heading], i) => [
    `  ${i === 0 ? "+-" : "  "}+---------------- ${i + 1} ----------------`,
    ...[...python(name), heading].map((line) => `    | ${line}`),
  ]);
  const message = `unhandled errors in a TaskGroup (${members.length} sub-exceptions)`;
  const outer = ["  + Exception Group Traceback (most recent call last):", '  |   File "/app/main.py", line 9, in run'];
  return printed("ExceptionGroup", message, ...outer, `  | ExceptionGroup: ${message}`, ...inner, "    +------------");
}
const NO_KEY = ["price", "KeyError: 'eur'"];
const NO_FILE = ["load", "OSError: it is gone"];

const aggregate = (type, method) =>
  printed(
    "System.AggregateException",
    "One or more errors occurred.",
    "System.AggregateException: One or more errors occurred. (no)",
    ` ---> ${type}: no`,
    `   at Mill.${method}() in /src/Mill.cs:line 4`,
    "   --- End of inner exception stack trace ---",
    "   at Mill.Program.Main()",
  );

const script = (name) => [{ filename: "/app/feed.js", function: name, lineno: 4, colno: 9 }];
const anyOf = (type, ...names) =>
  thrown(
    "node",
    ...names.map((name, i) =>
      raised("Error", `${name} is down`, script(name), {
        mechanism: { exception_id: i + 1, parent_id: 0, source: `errors[${i}]` },
      }),
    ),
    raised(type, "all failed", script("pickMirror"), { mechanism: { exception_id: 0, is_exception_group: true } }),
  );

const reflected = (type, method) =>
  printed(
    "java.lang.reflect.InvocationTargetException",
    "",
    "java.lang.reflect.InvocationTargetException",
    "\tat java.base/java.lang.reflect.Method.invoke(Method.java:580)",
    "\tSuppressed: mill.Other: x",
    "\t\tat mill.Other.close(Other.java:1)",
    `Caused by: ${type}: no`,
    `\tat mill.Jobs.${method}(Jobs.java:7)`,
    "\t... 1 more",
  );

const bundle = (hash, name, column) => `${name}@https://mill.example/assets/app-${hash}.js:1:${column}`;
const chromeBundle = (message) =>
  printed("TypeError", message, `TypeError: ${message}`, "    at https://mill.example/assets/app-Bq81-zPw.js:1:90");
const otherBundle = (message) => printed("TypeError", message, bundle("Cx71aaQz", "", 77));

const logged = (logentry) => sentry("python", { logentry });
const native = (...calls) =>
  thrown(
    "cocoa",
    raised(
      "SIGABRT",
      "Abort",
      calls.map(([name, binary]) => ({ function: name, package: binary })),
    ),
  );
const APP = "/private/var/containers/Bundle/Application/1/Mill.app/Mill";
const ABORT = [
  ["objc_exception_throw", "/usr/lib/libobjc.A.dylib"],
  ["terminate", "/usr/lib/libc++abi.dylib"],
  ["-[NSArray at:]", "/System/Library/Frameworks/Foundation"],
];

const dumped = (message) => printed("ValueError", message, ...python("check"), `ValueError: ${message}`);
const php = (call) =>
  printed(
    "PDOException",
    "gone",
    "#0 /app/vendor/doctrine/dbal/Connection.php(12): PDO->query('a')",
    `#1 /app/src/Beds.php(4): ${call}(Object(App\\Bed))`,
    "#2 {main}",
  );
const phpAsJava = (call) =>
  printed(
    "RuntimeException",
    "gone",
    "RuntimeException: gone",
    ...["GuzzleHttp.Client.send", "Symfony.Component.Http.run", "Doctrine.ORM.Query.run", call].map(
      (name) => `\tat ${name}(File.php:1)`,
    ),
  );
const rust = (call, hash) =>
  printed(
    "panic",
    "no",
    `   0: std::backtrace::capture::h${hash}`,
    "             at /rustc/abc/library/std/src/backtrace.rs:1:2",
    `   1: ${call}::h${hash}`,
    "             at ./src/main.rs:7:5",
    "   2: main",
  );
const erlang = (call) =>
  printed(
    "error:badarith",
    "",
    `[{mill,${call},1,[{file,"src/mill.erl"},{line,7}]},`,
    ' {gen_server,loop,7,[{file,"gen_server.erl"},{line,1}]}]',
  );
const elixir = (call, version) =>
  printed(
    "KeyError",
    "no",
    "    :erlang.map_get(:a, %{})",
    `    (mill ${version}) lib/mill.ex:3: anonymous fn/2 in Mill.${call}/1`,
  );
const dotNet = (message, at, method, place) =>
  printed("System.IO.FileNotFoundException", message, `   ${at} Mill.Files.${method}(String path) ${place}`);
const haml = (view, numbers) =>
  printed("NoMethodError", "no", `/app/views/${view}.haml:2:in 'block in _app_views_${view}_haml__${numbers}'`);
const blade = (hash) =>
  printed("ErrorException", "no", `#0 /app/storage/framework/views/${hash.repeat(32)}.php(3): total()`);
const thread = (id, name, more) => ({
  id,
  stacktrace: { frames: [{ module: "mill.Pump", function: name, filename: "Pump.java" }] },
  ...more,
});

export const KINDS = {
  "Python's groups": [
    [
      pythonGroup(NO_KEY),
      pythonGroup(NO_KEY, NO_KEY),
      printed("KeyError", "'eur'", ...python("price"), "KeyError: 'eur'"),
    ],
    [pythonGroup(NO_FILE)],
    [pythonGroup(NO_FILE, NO_KEY), pythonGroup(NO_KEY, NO_FILE)],
  ],
  ".NET's aggregates": [[aggregate("Mill.Jam", "Wheel.Turn")], [aggregate("Mill.Dry", "Pond.Fill")]],
  "Sentry's trees": [
    [anyOf("AggregateError", "east", "west"), anyOf("NoMirror", "west", "east")],
    [anyOf("NoMirror", "north")],
  ],
  "wrapped causes": [
    [reflected("mill.Jam", "grind"), printed("mill.Jam", "no", "mill.Jam: no", "\tat mill.Jobs.grind(Jobs.java:9)")],
    [reflected("mill.Jam", "sift")],
  ],
  "minified names": [
    [
      ["Bq81-zPw", "e", "Xte"],
      ["Cx71aaQz", "$t", "n"],
    ].map(([hash, one, two]) => printed("Error", "the cart is empty", bundle(hash, one, 40), bundle(hash, two, 900))),
  ],
  "engines' messages": [
    [
      chromeBundle("Cannot read properties of null (reading 'id')"),
      otherBundle('can\'t access property "id", t.user is null'),
      otherBundle("null is not an object (evaluating 'n.user.id')"),
    ],
    [
      chromeBundle("e.save is not a function"),
      otherBundle("r.save is not a function. (In 'r.save()', 'r.save' is undefined)"),
    ],
    [chromeBundle("gtag is not defined"), otherBundle("Can't find variable: gtag")],
  ],
  templates: [
    [
      logged({ message: "No rate for %(city)s", params: { city: "Oslo" } }),
      logged({ message: "No rate for %(city)s", params: { city: "Lima" } }),
    ],
    [
      sentry("csharp", { message: { message: "{Carrier} lost {0}", params: ["Post"] } }),
      logged({ message: "{} lost {}", params: ["Air", "it"] }),
    ],
  ],
  PHP: [[php("App\\Beds->book")], [php("App\\Beds->free")], [phpAsJava("App.Beds.book")], [phpAsJava("App.Beds.free")]],
  Rust: [
    [rust("mill::grind", "0123456789abcdef"), rust("mill::grind", "fedcba9876543210")],
    [rust("mill::sift", "0123456789abcdef")],
  ],
  "Erlang and Elixir": [
    [erlang("grind")],
    [erlang("sift")],
    [elixir("grind", "1.0.0"), elixir("grind", "1.1.0")],
    [elixir("sift", "1.0.0")],
  ],
  "native frames": [[native(["-[Wheel turn]", APP], ...ABORT)], [native(["-[Stone turn]", APP], ...ABORT)]],
  "dumped values": [
    [dumped("bad pet Pet(kind=goat, name=Bo)"), dumped("bad pet Pet(kind=hen, name=Cy)")],
    [dumped("bad row {kind: goat}"), dumped("bad row {colour: [red, blue]}")],
    [dumped('it said {"error":"denied","ticket":"qwerty"}'), dumped('it said {"ticket":"azerty","error":"denied"}')],
    [dumped('it said {"error":"expired"}')],
  ],
  "browsers' extensions": [
    ["moz-extension://1/a.js", "webkit-masked-url://hidden/"].map((file) =>
      printed("Error", "no", `connect@${file}:2:8`),
    ),
  ],
  "translated messages": [
    [
      dotNet("Could not find it.", "at", "Open", "in C:\\Files.cs:line 9"),
      dotNet("Nicht gefunden.", "bei", "Open", "in C:\\Files.cs:Zeile 9."),
      dotNet("Introuvable.", "à", "Open", "dans C:\\Files.cs:ligne 9"),
    ],
    [dotNet("Nicht gefunden.", "bei", "Save", "in C:\\Files.cs:Zeile 2.")],
  ],
  threads: [
    [
      sentry("java", {
        exception: [raised("Stall", "no", undefined, { thread_id: 2 })],
        threads: { values: [thread(1, "idle", { crashed: true }), thread(2, "prime")] },
      }),
      sentry("java", {
        exception: [raised("Stall", "no")],
        threads: [thread(1, "idle"), thread(2, "prime", { current: true })],
      }),
    ],
    [
      sentry("java", {
        exception: [raised("Stall", "no")],
        threads: { values: [thread(1, "idle", { current: true }), thread(2, "drain", { crashed: true })] },
      }),
    ],
  ],
  "colour codes": [
    [body("\u001b[1;31mPump\u001b[0m stalled"), body("Pump stalled")],
    [body("\u001b[1;31mWheel\u001b[0m stalled")],
  ],
  "compiled templates": [
    [haml("show", "123_40"), haml("show", "_987_60")],
    [haml("list", "123_40")],
    [blade("a"), blade("7")],
  ],
  "stacks in a log's body": [
    [
      body("Request failed", "java.io.IOException: no", "\tat mill.Disk.read(Disk.java:1)"),
      printed("java.io.IOException", "no", "\tat mill.Disk.read(Disk.java:2)"),
    ],
    [
      body("12:00 ERROR TypeError: no", "    at read (/app/disk.js:3:2)"),
      printed("TypeError", "no", "    at read (/app/disk.js:4:2)"),
    ],
    [
      body("panic: no", "", "goroutine 1 [running]:", "main.read()", "\t/app/disk.go:3 +0x1d"),
      printed("panic", "no", "main.read()", "\t/app/disk.go:4 +0x1d"),
    ],
    [body("failed", "/app/disk.rb:3:in 'read': no (IOError)"), printed("IOError", "no", "/app/disk.rb:4:in 'read'")],
    [
      body("Task failed", "** (KeyError) no", "    lib/disk.ex:3: Disk.read/1"),
      printed("KeyError", "no", "    lib/disk.ex:4: Disk.read/1"),
    ],
    [body("Request failed", ...python("read"), "OSError: no"), printed("OSError", "no", ...python("read"))],
  ],
};

/** Sends one of those events now, with the attribute `fault`. */
export function sendEvent(api, event, fault) {
  if (event.sentry) {
    const item = { ...event.sentry, event_id: randomUUID(), tags: { fault } };
    return api.expect("POST", "/api/1/envelope/", { body: toEnvelope({}, "event", item) });
  }
  const exception = event.type && {
    "exception.type": event.type,
    "exception.message": event.message,
    "exception.stacktrace": event.stack,
  };
  return api.post(
    "/v1/logs",
    toLogs([{ body: event.body, time: Date.now(), attributes: { fault, id: randomUUID(), ...exception } }]),
  );
}
