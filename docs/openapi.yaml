openapi: "3.1.0"
info:
  title: Spanfold
  version: "1"
  description: >-
    Windows are half-open and exact to the nanosecond. Fields that end in `_ns` are whole nanoseconds. An unknown parameter is a 400, except on the routes of OTLP, Zipkin, Sentry, Jaeger and Tempo.
servers: [{ url: / }]

paths:
  /v1/traces:
    post:
      operationId: sendTraces
      tags: [Sending]
      summary: Send spans in OTLP
      security: [{ token: [ingest] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
      requestBody:
        required: true
        content:
          application/json:
            example:
              resourceSpans:
                - resource: { attributes: [{ key: service.name, value: { stringValue: cart } }] }
                  scopeSpans:
                    - spans:
                        - traceId: "4bf92f3577b34da6a3ce929d0e0e4736"
                          spanId: "00f067aa0ba902b7"
                          name: pay
                          startTimeUnixNano: "1709294400000000000"
                          endTimeUnixNano: "1709294400250000000"
          application/x-protobuf: {}
      responses:
        "200":
          description: On disk, but for what `partialSuccess` names.
          content:
            application/json: { schema: { $ref: "#/components/schemas/OtlpReply" } }
            application/x-protobuf: {}
        default: { $ref: "#/components/responses/OtlpFailure" }

  /v1/logs:
    post:
      operationId: sendLogs
      tags: [Sending]
      summary: Send logs in OTLP, of which the errors are stored
      security: [{ token: [ingest] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
      requestBody:
        required: true
        content:
          application/json:
            example:
              resourceLogs:
                - resource: { attributes: [{ key: service.name, value: { stringValue: cart } }] }
                  scopeLogs:
                    - logRecords:
                        - timeUnixNano: "1709294400000000000"
                          severityNumber: 17
                          body: { stringValue: card declined }
          application/x-protobuf: {}
      responses:
        "200":
          description: On disk, but for what `partialSuccess` names.
          content:
            application/json: { schema: { $ref: "#/components/schemas/OtlpReply" } }
            application/x-protobuf: {}
        default: { $ref: "#/components/responses/OtlpFailure" }

  /api/v2/spans:
    post:
      operationId: sendZipkinSpans
      tags: [Sending]
      summary: Send spans in Zipkin's version 2 JSON
      security: [{ token: [ingest] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
      requestBody:
        required: true
        content:
          application/json:
            example:
              - traceId: "4bf92f3577b34da6a3ce929d0e0e4736"
                id: "00f067aa0ba902b8"
                parentId: "00f067aa0ba902b7"
                name: charge
                timestamp: 1709294400010000
                duration: 9000
                localEndpoint: { serviceName: bank }
      responses: { "202": { description: On disk. }, default: { $ref: "#/components/responses/Failure" } }

  /api/{project}/envelope:
    post:
      operationId: sendSentryEnvelope
      tags: [Sending]
      summary: Send a Sentry SDK's events and spans
      description: The token may also come as the key of `X-Sentry-Auth`, as `sentry_key`, or in the header's `dsn`.
      security: [{ token: [browser] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - name: project
          in: path
          required: true
          description: The DSN's number.
          schema: { type: integer }
          example: 1
      requestBody:
        required: true
        content:
          application/x-sentry-envelope:
            example: |
              {"event_id":"9ec79c33ec9942ab8353589fcb2e04dc"}
              {"type":"event"}
              {"timestamp":1709294400,"message":"card declined"}
      responses:
        "200":
          description: On disk.
          content: { application/json: { schema: { type: object, properties: { id: { type: string } } } } }
        default: { $ref: "#/components/responses/Failure" }

  /api/{project}/store:
    post:
      operationId: sendSentryEvent
      tags: [Sending]
      summary: Send one event, as older Sentry SDKs do
      security: [{ token: [browser] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - name: project
          in: path
          required: true
          description: "The DSN's number."
          schema: { type: integer }
          example: 1
      requestBody:
        required: true
        content:
          application/json:
            example: { "timestamp": 1709294400, "message": "card declined" }
      responses:
        "200":
          description: On disk.
          content: { application/json: { schema: { type: object, properties: { id: { type: string } } } } }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/import:
    post:
      operationId: importFile
      tags: [Sending]
      summary: Load a trace file of up to 64 MiB
      description: >-
        OTLP, Jaeger or Zipkin, plain or in gzip or zstd; with an admin token also Parquet. What precedes any damage is stored.
      security: [{ token: [ingest] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
      requestBody:
        required: true
        content:
          application/octet-stream:
            example: '[{"traceId":"a1","id":"b1","timestamp":1709294400000000,"duration":5}]'
      responses:
        "200":
          description: On disk.
          content: { application/json: { schema: { $ref: "#/components/schemas/Import" } } }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/traces:
    get:
      operationId: listTraces
      tags: [Traces]
      summary: The traces with a matching span in the window
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/rollups"
        - $ref: "#/components/parameters/spanFilters"
        - $ref: "#/components/parameters/sort"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [traces, next_cursor, meta]
                properties:
                  traces: { type: array, items: { $ref: "#/components/schemas/ListedTrace" } }
                  next_cursor: { $ref: "#/components/schemas/Cursor" }
                  meta: { $ref: "#/components/schemas/Meta" }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/traces/{id}:
    get:
      operationId: getTrace
      tags: [Traces]
      summary: One trace, whenever it ran
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/traceId"
        - $ref: "#/components/parameters/rollups"
        - { name: detail, in: query, schema: { enum: [full, outline], default: full } }
        - name: traceql
          in: query
          description: A search. Each span gains `matched`.
          schema: { type: string }
          example: "{} > {}"
      responses:
        "200":
          description: The answer.
          content: { application/json: { schema: { $ref: "#/components/schemas/Trace" } } }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/traces/{id}/spans/{span_id}:
    get:
      operationId: getSpan
      tags: [Traces]
      summary: A trace's spans with one id
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/traceId"
        - { name: span_id, in: path, required: true, schema: { type: string }, example: "00f067aa0ba902b7" }
        - $ref: "#/components/parameters/rollups"
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [spans, meta]
                properties:
                  spans: { type: array, items: { $ref: "#/components/schemas/ListedSpan" } }
                  meta: { $ref: "#/components/schemas/Meta" }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/traces/{id}/find:
    get:
      operationId: findInTrace
      tags: [Traces]
      summary: The spans of a trace that show some words
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/traceId"
        - $ref: "#/components/parameters/rollups"
        - name: q
          in: query
          required: true
          description: "Each must occur, in any case. An attribute reads as `key=value`."
          schema: { type: string, maxLength: 1000 }
          example: stock
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [span_ids, meta]
                properties:
                  span_ids: { type: array, items: { $ref: "#/components/schemas/SpanId" } }
                  meta: { $ref: "#/components/schemas/Meta" }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/pins:
    get:
      operationId: listPins
      tags: [Traces]
      summary: The pinned traces, latest first
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/rollups"
        - { name: trace_id, in: query, description: Only this trace., schema: { type: string } }
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [pins, meta]
                properties:
                  pins: { type: array, items: { $ref: "#/components/schemas/Pin" } }
                  meta: { $ref: "#/components/schemas/Meta" }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/traces/{id}/pin:
    put:
      operationId: pinTrace
      tags: [Traces]
      summary: Keep a trace and its logs past the retention
      security: [{ token: [member] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/traceId"
      responses:
        "200":
          description: The answer.
          content: { application/json: { schema: { $ref: "#/components/schemas/Pin" } } }
        default: { $ref: "#/components/responses/Failure" }
    delete:
      operationId: unpinTrace
      tags: [Traces]
      summary: Let it expire again
      security: [{ token: [member] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/traceId"
      responses:
        "200":
          description: The answer.
          content: { application/json: { schema: { $ref: "#/components/schemas/Pin" } } }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/traces/{id}/logs:
    get:
      operationId: listTraceLogs
      tags: [Traces]
      summary: A trace's logs, oldest first. Without a window, all of them
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/traceId"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/rollups"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [logs, next_cursor, meta]
                properties:
                  logs:
                    type: array
                    items:
                      type: object
                      required: [time, severity, body, service, span_id, attributes]
                      properties:
                        time: { $ref: "#/components/schemas/Time" }
                        severity: { type: string, description: "The sender's text, or else the name of its number." }
                        body: { type: string }
                        service: { type: string }
                        span_id: { oneOf: [{ $ref: "#/components/schemas/SpanId" }, { type: "null" }] }
                        attributes: { $ref: "#/components/schemas/Attributes" }
                  next_cursor: { type: [string, "null"] }
                  meta: { $ref: "#/components/schemas/Meta" }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/spans:
    get:
      operationId: listSpans
      tags: [Traces]
      summary: The matching spans
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/rollups"
        - $ref: "#/components/parameters/spanFilters"
        - $ref: "#/components/parameters/sort"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [spans, next_cursor, meta]
                properties:
                  spans: { type: array, items: { $ref: "#/components/schemas/ListedSpan" } }
                  next_cursor: { $ref: "#/components/schemas/Cursor" }
                  meta: { $ref: "#/components/schemas/Meta" }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/facets:
    get:
      operationId: getFacets
      tags: [Traces]
      summary: Counts of the matching spans, and their durations
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/rollups"
        - $ref: "#/components/parameters/spanFilters"
        - { name: facet_limit, in: query, schema: { type: integer, minimum: 1, maximum: 10000, default: 50 } }
        - name: facet
          in: query
          description: Further keys to count, such as `attr.k8s.pod.name`.
          schema: { type: array, items: { type: string }, maxItems: 20 }
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [total, estimated_total, facets, duration, meta]
                properties:
                  total: { type: integer }
                  estimated_total: { $ref: "#/components/schemas/Estimate" }
                  facets:
                    type: object
                    description: Each ignores the filters on its own key.
                    required: [service, name, method, http_status, env, namespace, version, kind, error]
                    properties:
                      service: { $ref: "#/components/schemas/ValueCounts" }
                      name: { $ref: "#/components/schemas/ValueCounts" }
                      method: { $ref: "#/components/schemas/ValueCounts" }
                      http_status: { $ref: "#/components/schemas/ValueCounts" }
                      env: { $ref: "#/components/schemas/ValueCounts" }
                      namespace: { $ref: "#/components/schemas/ValueCounts" }
                      version: { $ref: "#/components/schemas/ValueCounts" }
                      kind: { $ref: "#/components/schemas/ValueCounts" }
                      error: { $ref: "#/components/schemas/ValueCounts" }
                    additionalProperties: { $ref: "#/components/schemas/ValueCounts" }
                  duration:
                    type: [object, "null"]
                    required: [min_ns, max_ns, p50_ns, p95_ns, p99_ns]
                    properties:
                      min_ns: { type: integer }
                      max_ns: { type: integer }
                      p50_ns: { type: integer }
                      p95_ns: { type: integer }
                      p99_ns: { type: integer }
                  meta: { $ref: "#/components/schemas/Meta" }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/timeseries:
    get:
      operationId: getTimeseries
      tags: [Traces]
      summary: The matching spans over time
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/rollups"
        - $ref: "#/components/parameters/spanFilters"
        - $ref: "#/components/parameters/step"
        - name: group_by
          in: query
          description: Adds `series` for the ten largest values of a facet or of `attr.KEY`.
          schema: { type: string }
          example: service
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [step_s, points, meta]
                properties:
                  step_s: { type: integer }
                  points: { $ref: "#/components/schemas/Points" }
                  series:
                    type: array
                    items:
                      type: object
                      required: [value, points]
                      properties: { value: { type: string }, points: { $ref: "#/components/schemas/Points" } }
                  meta: { $ref: "#/components/schemas/Meta" }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/breakdown:
    get:
      operationId: getBreakdown
      tags: [Traces]
      summary: The matching spans' figures for each combination of some keys' values
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/rollups"
        - $ref: "#/components/parameters/spanFilters"
        - $ref: "#/components/parameters/limit"
        - name: by
          in: query
          required: true
          description: Facets' keys or `attr.KEY`.
          schema: { type: array, items: { type: string }, minItems: 1, maxItems: 3 }
          example: [service]
        - name: sort
          in: query
          description: Descending.
          schema: { enum: [count, errors, p95, total], default: count }
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [rows, distinct, meta]
                properties:
                  rows:
                    type: array
                    items:
                      type: object
                      required: [values, count, estimated, errors, total_ns, p50_ns, p95_ns, p99_ns]
                      properties:
                        values:
                          type: array
                          items: { type: [string, "null"] }
                          description: One for each `by`; null where the spans lack the key.
                        count: { type: integer }
                        estimated: { $ref: "#/components/schemas/Estimate" }
                        errors: { type: integer }
                        total_ns: { type: number, description: The sum of the durations. }
                        p50_ns: { type: integer }
                        p95_ns: { type: integer }
                        p99_ns: { type: integer }
                  distinct: { type: integer, description: "How many rows there are, whatever the limit." }
                  meta: { $ref: "#/components/schemas/Meta" }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/services:
    get:
      operationId: listServices
      tags: [Traces]
      summary: Each service's requests, which are its spans with `entry=true`
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/rollups"
        - $ref: "#/components/parameters/spanFilters"
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [services, meta]
                properties:
                  services:
                    type: array
                    description: The 10,000 busiest, in that order.
                    items:
                      type: object
                      required: [service, count, estimated, errors, total_ns, p50_ns, p95_ns, p99_ns]
                      properties:
                        service: { type: string }
                        count: { type: integer }
                        estimated: { $ref: "#/components/schemas/Estimate" }
                        errors: { type: integer }
                        total_ns: { type: number }
                        p50_ns: { type: integer }
                        p95_ns: { type: integer }
                        p99_ns: { type: integer }
                  meta: { $ref: "#/components/schemas/Meta" }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/service-map:
    get:
      operationId: getServiceMap
      tags: [Traces]
      summary: The calls and messages between services, and their queries to databases
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/rollups"
        - name: env
          in: query
          description: Only the spans of these environments.
          schema: { type: array, items: { type: string } }
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [edges, meta]
                properties:
                  edges:
                    type: array
                    items:
                      type: object
                      required: [from, to, kind, count, errors, p95_ns]
                      properties:
                        from: { type: string }
                        to: { type: string }
                        kind: { enum: [call, message, database] }
                        count: { type: integer }
                        errors: { type: integer }
                        p95_ns: { type: integer }
                  meta: { $ref: "#/components/schemas/Meta" }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/compare:
    get:
      operationId: compareSpans
      tags: [Traces]
      summary: The values that set some of the matching spans apart from the rest
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/rollups"
        - $ref: "#/components/parameters/spanFilters"
        - $ref: "#/components/parameters/limit"
        - name: focus
          in: query
          description: Filters that the spans of interest pass.
          schema: { type: array, items: { type: string } }
          example: [error=true]
        - { name: focus_from, in: query, description: When those start from., schema: { type: string } }
        - { name: focus_to, in: query, description: And before when., schema: { type: string } }
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [focus_count, rest_count, differences, meta]
                properties:
                  focus_count: { type: integer }
                  rest_count: { type: integer }
                  differences:
                    type: array
                    description: By their share of the focus minus their share of the rest, descending.
                    items:
                      type: object
                      required: [key, value, focus_count, rest_count]
                      properties:
                        key: { type: string, description: A facet's key or `attr.KEY`. }
                        value: { type: string }
                        focus_count: { type: integer }
                        rest_count: { type: integer }
                  meta: { $ref: "#/components/schemas/Meta" }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/traceql/metrics:
    get:
      operationId: getTraceqlMetrics
      tags: [Traces]
      summary: A TraceQL metric over time, for the spans that also pass the other filters
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/rollups"
        - $ref: "#/components/parameters/spanFilters"
        - $ref: "#/components/parameters/step"
        - name: traceql
          in: query
          required: true
          schema: { type: string }
          example: "{} | max_over_time(duration) by (name)"
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [step_s, times, unit, series, meta]
                properties:
                  step_s: { type: integer }
                  times:
                    type: array
                    items: { type: string }
                    description: "Where each bucket starts. The first and the last are clipped to the window."
                  unit: { enum: [seconds, null] }
                  series:
                    type: array
                    items:
                      type: object
                      required: [labels, values, exemplars]
                      properties:
                        labels: { type: object, additionalProperties: { type: [string, number, boolean, "null"] } }
                        values: { type: array, items: { type: [number, "null"] } }
                        exemplars:
                          type: array
                          items:
                            type: object
                            required: [trace_id, time, value]
                            properties:
                              trace_id: { $ref: "#/components/schemas/TraceId" }
                              time: { type: string }
                              value: { type: number }
                  meta: { $ref: "#/components/schemas/Meta" }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/traceql/check:
    get:
      operationId: checkTraceql
      tags: [Traces]
      summary: What is wrong with a TraceQL query, without running it
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - { name: traceql, in: query, required: true, schema: { type: string }, example: "{ name = }" }
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [mistake]
                properties:
                  mistake:
                    type: [object, "null"]
                    required: [message, line, column]
                    properties: { message: { type: string }, line: { type: integer }, column: { type: integer } }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/progress:
    get:
      operationId: getProgress
      tags: [Traces]
      summary: How far the tenant's running queries have read, all together
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
      responses:
        "200":
          description: Both are 0 when none is running.
          content:
            application/json:
              schema:
                type: object
                required: [rows_read, rows_to_read]
                properties: { rows_read: { type: integer }, rows_to_read: { type: integer } }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/suggest:
    get:
      operationId: suggestSpanFilters
      tags: [Traces]
      summary: Completions for a span filter
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/rollups"
        - $ref: "#/components/parameters/key"
        - $ref: "#/components/parameters/prefix"
        - $ref: "#/components/parameters/suggestionLimit"
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [suggestions, meta]
                properties:
                  suggestions: { $ref: "#/components/schemas/ValueCounts" }
                  meta: { $ref: "#/components/schemas/Meta" }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/extent:
    get:
      operationId: getExtent
      tags: [Traces]
      summary: When the first and the last stored span start
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/rollups"
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [first, last, meta]
                properties:
                  first: { oneOf: [{ $ref: "#/components/schemas/Time" }, { type: "null" }] }
                  last: { oneOf: [{ $ref: "#/components/schemas/Time" }, { type: "null" }] }
                  meta: { $ref: "#/components/schemas/Meta" }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/export:
    get:
      operationId: exportSpans
      tags: [Traces]
      summary: The matching spans as a stream
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/rollups"
        - $ref: "#/components/parameters/spanFilters"
        - name: format
          in: query
          description: A line is an OTLP request, or a row of the Parquet schema.
          schema: { enum: [otlp-json, rows], default: otlp-json }
        - name: unit
          in: query
          description: The spans that match, or all spans of their traces.
          schema: { enum: [spans, traces], default: spans }
      responses:
        "200": { description: A later failure cuts the connection., content: { application/x-ndjson: {} } }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/errors:
    get:
      operationId: listErrorGroups
      tags: [Errors]
      summary: The groups with a matching event in the window
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/rollups"
        - $ref: "#/components/parameters/errorFilters"
        - $ref: "#/components/parameters/echo"
        - $ref: "#/components/parameters/step"
        - $ref: "#/components/parameters/cursor"
        - { name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 10000, default: 20 } }
        - name: sort
          in: query
          description: Descending.
          schema: { enum: [last_seen, count, users, first_seen], default: last_seen }
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [groups, total_groups, step_s, next_cursor, meta]
                properties:
                  groups: { type: array, items: { $ref: "#/components/schemas/ErrorGroup" } }
                  total_groups: { type: integer }
                  step_s: { type: integer }
                  next_cursor: { $ref: "#/components/schemas/Cursor" }
                  meta: { $ref: "#/components/schemas/Meta" }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/errors/suggest:
    get:
      operationId: suggestErrorFilters
      tags: [Errors]
      summary: Completions for an error filter
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/rollups"
        - $ref: "#/components/parameters/key"
        - $ref: "#/components/parameters/prefix"
        - $ref: "#/components/parameters/suggestionLimit"
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [suggestions, meta]
                properties:
                  suggestions: { $ref: "#/components/schemas/ValueCounts" }
                  meta: { $ref: "#/components/schemas/Meta" }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/errors/{fingerprint}:
    get:
      operationId: getErrorGroup
      tags: [Errors]
      summary: One group
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/fingerprint"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/rollups"
        - $ref: "#/components/parameters/errorFilters"
        - $ref: "#/components/parameters/echo"
        - $ref: "#/components/parameters/step"
        - $ref: "#/components/parameters/errorFacet"
        - $ref: "#/components/parameters/errorFacetLimit"
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/OneErrorGroup" }
        default: { $ref: "#/components/responses/Failure" }
    patch:
      operationId: setErrorState
      tags: [Errors]
      summary: Set a group's state, assignee, note or link. Null clears one of the last three
      security: [{ token: [member] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/fingerprint"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/rollups"
        - $ref: "#/components/parameters/errorFilters"
        - $ref: "#/components/parameters/echo"
        - $ref: "#/components/parameters/step"
        - $ref: "#/components/parameters/errorFacet"
        - $ref: "#/components/parameters/errorFacetLimit"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                state: { enum: [open, resolved, ignored] }
                assignee: { type: [string, "null"] }
                note: { type: [string, "null"] }
                link: { type: [string, "null"] }
            example: { state: resolved }
      responses:
        "200":
          description: The group.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/OneErrorGroup" }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/errors/{fingerprint}/merge:
    post:
      operationId: mergeErrorGroup
      tags: [Errors]
      summary: Make its events part of another group
      security: [{ token: [member] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/fingerprint"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/rollups"
        - $ref: "#/components/parameters/errorFilters"
        - $ref: "#/components/parameters/echo"
        - $ref: "#/components/parameters/step"
        - $ref: "#/components/parameters/errorFacet"
        - $ref: "#/components/parameters/errorFacetLimit"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [into]
              properties:
                into: { type: string }
            example: { "into": "7fa3a3d5275eda0a" }
      responses:
        "200":
          description: The joint group.
          content: { application/json: { schema: { $ref: "#/components/schemas/OneErrorGroup" } } }
        default: { $ref: "#/components/responses/Failure" }
    delete:
      operationId: unmergeErrorGroup
      tags: [Errors]
      summary: Undo that
      security: [{ token: [member] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/fingerprint"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/rollups"
        - $ref: "#/components/parameters/errorFilters"
        - $ref: "#/components/parameters/echo"
        - $ref: "#/components/parameters/step"
        - $ref: "#/components/parameters/errorFacet"
        - $ref: "#/components/parameters/errorFacetLimit"
      responses:
        "200":
          description: The group by itself.
          content: { application/json: { schema: { $ref: "#/components/schemas/OneErrorGroup" } } }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/errors/{fingerprint}/history:
    get:
      operationId: getErrorHistory
      tags: [Errors]
      summary: What people have done with a group, newest first
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/fingerprint"
        - $ref: "#/components/parameters/rollups"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [entries, next_cursor, meta]
                properties:
                  entries: { type: array, items: { $ref: "#/components/schemas/AuditEntry" } }
                  next_cursor: { type: [string, "null"] }
                  meta: { $ref: "#/components/schemas/Meta" }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/errors/{fingerprint}/events:
    get:
      operationId: listErrorEvents
      tags: [Errors]
      summary: A group's events, newest first
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/fingerprint"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/rollups"
        - $ref: "#/components/parameters/errorFilters"
        - $ref: "#/components/parameters/echo"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [events, next_cursor, meta]
                properties:
                  events: { type: array, items: { $ref: "#/components/schemas/ErrorEvent" } }
                  next_cursor: { $ref: "#/components/schemas/Cursor" }
                  meta: { $ref: "#/components/schemas/Meta" }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/sourcemaps:
    post:
      operationId: uploadSourceMap
      tags: [Source maps]
      summary: Upload one source map
      security: [{ token: [ci] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - name: file
          in: query
          description: "The script's address, or the end of it."
          schema: { type: string }
          example: "assets/cart.js"
        - { name: release, in: query, schema: { type: string }, example: "2.4.0" }
        - { name: debug_id, in: query, description: "By default the map's own.", schema: { type: string } }
      requestBody:
        required: true
        content:
          application/json:
            example: { "version": 3, "sources": ["cart.ts"], "mappings": "AAAA" }
      responses:
        "201":
          description: The answer.
          content: { application/json: { schema: { $ref: "#/components/schemas/SourceMap" } } }
        default: { $ref: "#/components/responses/Failure" }
    get:
      operationId: listSourceMaps
      tags: [Source maps]
      summary: The tenant's source maps, newest first
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/rollups"
        - { name: release, in: query, schema: { type: string } }
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [sourcemaps, meta]
                properties:
                  sourcemaps: { type: array, items: { $ref: "#/components/schemas/SourceMap" } }
                  meta: { $ref: "#/components/schemas/Meta" }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/sourcemaps/{id}:
    delete:
      operationId: deleteSourceMap
      tags: [Source maps]
      summary: Delete a source map
      security: [{ token: [admin] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - { name: id, in: path, required: true, schema: { type: string } }
      responses:
        "200":
          description: The answer.
          content: { application/json: { schema: { $ref: "#/components/schemas/SourceMap" } } }
        default: { $ref: "#/components/responses/Failure" }

  /api/0/organizations/{org}/chunk-upload:
    get:
      operationId: describeChunks
      tags: [sentry-cli]
      summary: How to upload
      security: [{ token: [ci] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - { name: org, in: path, required: true, schema: { type: string }, example: "shop" }
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required:
                  [url, chunkSize, chunksPerRequest, maxRequestSize, maxFileSize, concurrency, hashAlgorithm, accept]
                properties:
                  url: { type: string }
                  chunkSize: { type: integer }
                  chunksPerRequest: { type: integer }
                  maxRequestSize: { type: integer }
                  maxFileSize: { type: integer }
                  concurrency: { type: integer }
                  hashAlgorithm: { type: string }
                  accept: { type: array, items: { type: string } }
        default: { $ref: "#/components/responses/SentryFailure" }
    post:
      operationId: uploadChunks
      tags: [sentry-cli]
      summary: Upload chunks of an archive
      security: [{ token: [ci] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - { name: org, in: path, required: true, schema: { type: string }, example: "shop" }
      requestBody:
        required: true
        content:
          multipart/form-data; boundary=cut:
            example: "--cut\r

              Content-Disposition: form-data; name=\"file\"\r

              \r

              bytes\r

              --cut--\r\n"
      responses:
        "200":
          description: The answer.
          content: { application/json: { schema: { type: object } } }
        default: { $ref: "#/components/responses/SentryFailure" }

  /api/0/organizations/{org}/artifactbundle/assemble:
    post:
      operationId: assembleBundle
      tags: [sentry-cli]
      summary: Take the source maps out of an archive, or say which chunks it lacks
      security: [{ token: [ci] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - { name: org, in: path, required: true, schema: { type: string }, example: "shop" }
      requestBody:
        required: true
        content:
          application/json:
            example:
              "checksum": "0000000000000000000000000000000000000000"
              "chunks": ["0000000000000000000000000000000000000000"]
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [state, missingChunks]
                properties:
                  { state: { enum: [ok, not_found] }, missingChunks: { type: array, items: { type: string } } }
        default: { $ref: "#/components/responses/SentryFailure" }

  /api/0/organizations/{org}/releases:
    post:
      operationId: confirmRelease
      tags: [sentry-cli]
      summary: Confirms a release, and stores nothing
      security: [{ token: [ci] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - { name: org, in: path, required: true, schema: { type: string }, example: "shop" }
      requestBody:
        required: true
        content:
          application/json:
            example: { "version": "2.4.0" }
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [version, dateCreated]
                properties: { version: { type: string }, dateCreated: { type: string } }
        default: { $ref: "#/components/responses/SentryFailure" }

  /api/0/organizations/{org}/releases/{version}:
    put:
      operationId: confirmReleaseChange
      tags: [sentry-cli]
      summary: Likewise
      security: [{ token: [ci] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - { name: org, in: path, required: true, schema: { type: string }, example: "shop" }
        - { name: version, in: path, required: true, schema: { type: string }, example: "2.4.0" }
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [version, dateCreated]
                properties: { version: { type: string }, dateCreated: { type: string } }
        default: { $ref: "#/components/responses/SentryFailure" }

  /api/0/projects/{org}/{project}/releases:
    post:
      operationId: confirmProjectRelease
      tags: [sentry-cli]
      summary: Likewise
      security: [{ token: [ci] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - { name: org, in: path, required: true, schema: { type: string }, example: "shop" }
        - { name: project, in: path, required: true, schema: { type: string }, example: "web" }
      requestBody:
        required: true
        content:
          application/json:
            example: { "version": "2.4.0" }
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [version, dateCreated]
                properties: { version: { type: string }, dateCreated: { type: string } }
        default: { $ref: "#/components/responses/SentryFailure" }

  /api/0/projects/{org}/{project}/releases/{version}:
    put:
      operationId: confirmProjectReleaseChange
      tags: [sentry-cli]
      summary: Likewise
      security: [{ token: [ci] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - { name: org, in: path, required: true, schema: { type: string }, example: "shop" }
        - { name: project, in: path, required: true, schema: { type: string }, example: "web" }
        - { name: version, in: path, required: true, schema: { type: string }, example: "2.4.0" }
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [version, dateCreated]
                properties: { version: { type: string }, dateCreated: { type: string } }
        default: { $ref: "#/components/responses/SentryFailure" }

  /api/0/organizations/{org}/repos:
    get:
      operationId: listRepositories
      tags: [sentry-cli]
      summary: Always empty
      security: [{ token: [ci] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - { name: org, in: path, required: true, schema: { type: string }, example: "shop" }
      responses:
        "200":
          description: The answer.
          content: { application/json: { schema: { type: array } } }
        default: { $ref: "#/components/responses/SentryFailure" }

  /api/v1/alerts:
    get:
      operationId: listAlerts
      tags: [Alerts]
      summary: The open alerts, and then those that have resolved, latest first
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/rollups"
        - name: limit
          in: query
          description: "Of the resolved ones."
          schema: { type: integer, minimum: 0, maximum: 10000, default: 200 }
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [alerts, meta]
                properties:
                  alerts: { type: array, items: { $ref: "#/components/schemas/Alert" } }
                  meta: { $ref: "#/components/schemas/Meta" }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/alerts/preview:
    post:
      operationId: previewRule
      tags: [Alerts]
      summary: When a rule would have fired in the last day
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/rollups"
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/WrittenRule" }
            example:
              "on": "spans"
              "filters": ["service=cart"]
              "measure": "count"
              "below": 1000
              "window": "1h"
              "receiver": "on-call"
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [points, step_s, firings, total_firings, meta]
                properties:
                  points:
                    type: array
                    items:
                      type: object
                      required: [time, value]
                      properties: { time: { $ref: "#/components/schemas/Time" }, value: { type: [number, "null"] } }
                    description: "The worst group's value in each step."
                  step_s: { type: integer }
                  firings:
                    type: array
                    items:
                      type: object
                      required: [group, from, to, value]
                      properties:
                        group: { type: string }
                        from: { $ref: "#/components/schemas/Time" }
                        to: { $ref: "#/components/schemas/Time" }
                        value: { type: number }
                    description: "The last 500."
                  total_firings: { type: integer }
                  meta: { $ref: "#/components/schemas/Meta" }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/alerts/receivers:
    get:
      operationId: listReceivers
      tags: [Alerts]
      summary: Where alerts may go
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [receivers]
                properties:
                  receivers:
                    type: array
                    items:
                      type: object
                      required: [name, kind]
                      properties: { name: { type: string }, kind: { enum: [webhook, slack, alertmanager] } }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/alerts/receivers/{name}/test:
    post:
      operationId: testReceiver
      tags: [Alerts]
      summary: Send a test
      security: [{ token: [member] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - { name: name, in: path, required: true, schema: { type: string }, example: "on-call" }
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [taken, reason]
                properties: { taken: { type: boolean }, reason: { type: string } }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/alerts/rules:
    put:
      operationId: applyRules
      tags: [Alerts]
      summary: Store the rules of a YAML file, all or none
      security: [{ token: [member] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - { name: prune, in: query, description: "Deletes the tenant's other rules.", schema: { type: boolean } }
        - { name: dry_run, in: query, schema: { type: boolean } }
      requestBody:
        required: true
        content:
          application/yaml:
            example: "rules:

              \  busy: { on: spans, above: 1000 }\n"
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [rules]
                properties:
                  rules: { type: array, items: { $ref: "#/components/schemas/Rule" } }
        default: { $ref: "#/components/responses/Failure" }
    get:
      operationId: listRules
      tags: [Alerts]
      summary: The rules
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/rollups"
        - { name: format, in: query, schema: { enum: [json, yaml], default: json } }
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [rules, meta]
                properties:
                  rules: { type: array, items: { $ref: "#/components/schemas/Rule" } }
                  meta: { $ref: "#/components/schemas/Meta" }
            application/yaml: {}
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/alerts/rules/{name}/mute:
    post:
      operationId: muteRule
      tags: [Alerts]
      summary: Keep a rule from sending for a time
      security: [{ token: [member] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - { name: name, in: path, required: true, schema: { type: string }, example: "busy" }
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [for]
              properties:
                for: { type: string, description: "Up to `90d`. `0s` ends a mute." }
            example: { "for": "2h" }
      responses:
        "200":
          description: The answer.
          content: { application/json: { schema: { $ref: "#/components/schemas/Rule" } } }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/alerts/rules/{name}:
    put:
      operationId: putRule
      tags: [Alerts]
      summary: Create or replace a rule
      security: [{ token: [member] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - { name: name, in: path, required: true, schema: { type: string }, example: "busy" }
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/WrittenRule" }
            example:
              "on": "spans"
              "filters": ["service=cart"]
              "measure": "count"
              "below": 1000
              "window": "1h"
              "receiver": "on-call"
      responses:
        "200":
          description: The answer.
          content: { application/json: { schema: { $ref: "#/components/schemas/Rule" } } }
        default: { $ref: "#/components/responses/Failure" }
    get:
      operationId: getRule
      tags: [Alerts]
      summary: One rule
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - { name: name, in: path, required: true, schema: { type: string }, example: "busy" }
      responses:
        "200":
          description: The answer.
          content: { application/json: { schema: { $ref: "#/components/schemas/Rule" } } }
        default: { $ref: "#/components/responses/Failure" }
    delete:
      operationId: deleteRule
      tags: [Alerts]
      summary: Delete a rule, which resolves its alerts
      security: [{ token: [member] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - { name: name, in: path, required: true, schema: { type: string }, example: "busy" }
      responses:
        "200":
          description: The answer.
          content: { application/json: { schema: { $ref: "#/components/schemas/Rule" } } }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/activity/contributions:
    get:
      operationId: getContributions
      tags: [Activity]
      summary: What each user did
      description: The window defaults to 90 days.
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/rollups"
        - $ref: "#/components/parameters/group"
        - $ref: "#/components/parameters/project"
        - $ref: "#/components/parameters/viewer"
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [users, meta]
                properties:
                  users:
                    type: array
                    items:
                      type: object
                      required:
                        [
                          user_id,
                          username,
                          pushes,
                          issues_created,
                          issues_closed,
                          merge_requests_created,
                          merge_requests_merged,
                          merge_requests_closed,
                          merge_requests_approved,
                          total,
                        ]
                      properties:
                        user_id: { type: integer }
                        username: { type: [string, "null"] }
                        pushes: { type: integer }
                        issues_created: { type: integer }
                        issues_closed: { type: integer }
                        merge_requests_created: { type: integer }
                        merge_requests_merged: { type: integer }
                        merge_requests_closed: { type: integer }
                        merge_requests_approved: { type: integer }
                        total: { type: integer }
                  meta: { $ref: "#/components/schemas/ActivityMeta" }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/activity/calendar:
    get:
      operationId: getCalendar
      tags: [Activity]
      summary: A user's contributions on each of the 365 days up to `to`
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/rollups"
        - name: user
          in: query
          required: true
          description: An id or a username.
          schema: { type: string }
          example: ada
        - { name: tz, in: query, schema: { type: string, default: UTC }, example: Europe/Berlin }
        - $ref: "#/components/parameters/viewer"
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [days, meta]
                properties:
                  days:
                    type: array
                    items:
                      type: object
                      required: [date, count]
                      properties: { date: { $ref: "#/components/schemas/Date" }, count: { type: integer } }
                  meta: { $ref: "#/components/schemas/ActivityMeta" }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/activity/feed:
    get:
      operationId: getFeed
      tags: [Activity]
      summary: Some users' events, newest first
      description: The window defaults to all time.
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/rollups"
        - name: user
          in: query
          required: true
          description: Ids or usernames.
          schema: { type: array, items: { type: string } }
          example: [ada]
        - $ref: "#/components/parameters/viewer"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [events, next_cursor, meta]
                properties:
                  events:
                    type: array
                    items:
                      type: object
                      required:
                        [
                          id,
                          time,
                          author_id,
                          username,
                          project_id,
                          project,
                          group_id,
                          action,
                          action_name,
                          target_type,
                          target_id,
                        ]
                      properties:
                        id: { type: integer }
                        time: { $ref: "#/components/schemas/Time" }
                        author_id: { type: integer }
                        username: { type: [string, "null"] }
                        project_id: { type: [integer, "null"] }
                        project: { type: [string, "null"] }
                        group_id: { type: [integer, "null"] }
                        action: { type: integer }
                        action_name: { type: [string, "null"] }
                        target_type: { type: [string, "null"] }
                        target_id: { type: [integer, "null"] }
                  next_cursor: { $ref: "#/components/schemas/Cursor" }
                  meta: { $ref: "#/components/schemas/ActivityMeta" }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/activity/dora:
    get:
      operationId: getDora
      tags: [Activity]
      summary: The four DORA metrics
      description: The window defaults to 90 days.
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/rollups"
        - $ref: "#/components/parameters/group"
        - $ref: "#/components/parameters/project"
        - $ref: "#/components/parameters/tier"
        - $ref: "#/components/parameters/viewer"
        - name: tz
          in: query
          description: "Where days begin, such as `Europe/Berlin`."
          schema: { type: string, default: UTC }
        - { name: interval, in: query, schema: { enum: [day, week, month, all], default: day } }
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [points, meta]
                properties:
                  points:
                    type: array
                    items:
                      type: object
                      required:
                        [
                          date,
                          deployments,
                          deployment_frequency,
                          lead_time_s,
                          time_to_restore_s,
                          incidents,
                          change_failure_rate,
                        ]
                      properties:
                        date: { $ref: "#/components/schemas/Date" }
                        deployments: { type: integer }
                        deployment_frequency: { type: number, description: A day. }
                        lead_time_s: { type: [number, "null"] }
                        time_to_restore_s: { type: [number, "null"] }
                        incidents: { type: integer }
                        change_failure_rate: { type: [number, "null"] }
                  meta: { $ref: "#/components/schemas/ActivityMeta" }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/activity/deployments:
    post:
      operationId: recordDeployment
      tags: [Activity]
      summary: Record a deployment
      security: [{ token: [ci] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [project, environment, sha]
              properties:
                project: { type: string }
                environment: { type: string }
                sha: { type: string }
                finished_at: { type: string, description: "Now, unless given." }
                status: { type: string, description: "`success`, unless given." }
                ref: { type: string }
                version: { type: string }
                services: { type: array, items: { type: string }, description: "Whose charts it marks." }
                changes:
                  type: array
                  items:
                    type: object
                    required: [id, merged_at]
                    properties: { id: { type: [string, integer] }, merged_at: { type: string } }
            example:
              "project": "shop/cart"
              "environment": "production"
              "sha": "9d1f5bff"
              "finished_at": "2024-03-01T11:00:00Z"
      responses:
        "200":
          description: The answer.
          content:
            { application/json: { schema: { type: object, required: [id], properties: { id: { type: integer } } } } }
        default: { $ref: "#/components/responses/Failure" }
    get:
      operationId: listDeployments
      tags: [Activity]
      summary: Successful deployments, newest first
      description: The window defaults to 90 days.
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/rollups"
        - $ref: "#/components/parameters/group"
        - $ref: "#/components/parameters/project"
        - $ref: "#/components/parameters/tier"
        - $ref: "#/components/parameters/viewer"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
        - name: service
          in: query
          description: Only the projects with these names or paths.
          schema: { type: array, items: { type: string } }
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [deployments, next_cursor, meta]
                properties:
                  deployments:
                    type: array
                    items:
                      type: object
                      required: [id, time, project_id, project, environment, ref, sha, version, merge_request_ids]
                      properties:
                        id: { type: integer }
                        time: { $ref: "#/components/schemas/Time" }
                        project_id: { type: integer }
                        project: { type: string }
                        environment: { type: string }
                        ref: { type: string }
                        version: { type: string }
                        sha: { type: string }
                        merge_request_ids: { type: array, items: { type: integer } }
                  next_cursor: { $ref: "#/components/schemas/Cursor" }
                  meta: { $ref: "#/components/schemas/ActivityMeta" }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/activity/deployments/last:
    get:
      operationId: getLastSha
      tags: [Activity]
      summary: The sha of an environment's latest successful deployment
      security: [{ token: [ci] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - { name: project, in: query, schema: { type: string }, example: "shop/cart" }
        - { name: environment, in: query, schema: { type: string }, example: "production" }
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              { schema: { type: object, required: [sha], properties: { sha: { type: [string, "null"] } } } }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/activity/incidents:
    post:
      operationId: recordIncident
      tags: [Activity]
      summary: Record an incident, or change it
      security: [{ token: [ci] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [project, id]
              properties:
                project: { type: string }
                id: { type: [string, integer] }
                created_at: { type: string }
                closed_at: { type: string }
            example: { "project": "shop/cart", "id": "INC-7", "created_at": "2024-03-01T11:00:00Z" }
      responses:
        "200":
          description: The answer.
          content:
            { application/json: { schema: { type: object, required: [id], properties: { id: { type: integer } } } } }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/activity/webhooks/gitlab:
    post:
      operationId: takeGitLabHook
      tags: [Activity]
      summary: Take a delivery of GitLab's webhook
      description: "The token may come as `X-Gitlab-Token`."
      security: [{ token: [ci] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
      requestBody:
        required: true
        content:
          application/json:
            schema: { type: object, additionalProperties: true }
            example: { "object_kind": "pipeline" }
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              { schema: { type: object, required: [stored], properties: { stored: { type: boolean } } } }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/activity/webhooks/github:
    post:
      operationId: takeGitHubHook
      tags: [Activity]
      summary: Take a delivery of GitHub's webhook
      security: [{ token: [ci] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - { name: X-GitHub-Event, in: header, schema: { type: string }, example: "ping" }
        - name: token_id
          in: query
          description: "Of the token that has made `X-Hub-Signature-256`."
          schema: { type: string }
      requestBody:
        required: true
        content:
          application/json:
            schema: { type: object, additionalProperties: true }
            example: { "zen": "Hello" }
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              { schema: { type: object, required: [stored], properties: { stored: { type: boolean } } } }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/activity/insights:
    post:
      operationId: drawInsights
      tags: [Activity]
      summary: The charts of a GitLab `insights.yml`, counted back from `to`
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/rollups"
        - $ref: "#/components/parameters/group"
        - $ref: "#/components/parameters/project"
        - $ref: "#/components/parameters/viewer"
        - name: tz
          in: query
          description: "Where days begin, such as `Europe/Berlin`."
          schema: { type: string, default: UTC }
      requestBody:
        required: true
        content:
          application/yaml:
            example: |
              bugs:
                title: Bugs
                charts:
                  - title: Opened by month
                    type: bar
                    query: { data_source: issuables, params: { issuable_type: issue, group_by: month } }
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [reports, warnings, meta]
                properties:
                  warnings: { $ref: "#/components/schemas/FileWarnings" }
                  reports:
                    type: array
                    items:
                      type: object
                      required: [key, title, charts]
                      properties:
                        key: { type: string }
                        title: { type: string }
                        charts: { type: array, items: { $ref: "#/components/schemas/Chart" } }
                  meta: { $ref: "#/components/schemas/ActivityMeta" }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/activity/projects:
    get:
      operationId: findProjects
      tags: [Activity]
      summary: Groups and projects by name
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/q"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/viewer"
        - $ref: "#/components/parameters/rollups"
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [groups, projects, meta]
                properties:
                  groups: { $ref: "#/components/schemas/Paths" }
                  projects: { $ref: "#/components/schemas/Paths" }
                  meta: { $ref: "#/components/schemas/ActivityMeta" }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/activity/users:
    get:
      operationId: findUsers
      tags: [Activity]
      summary: Users by name
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/q"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/viewer"
        - $ref: "#/components/parameters/rollups"
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [users, meta]
                properties:
                  users:
                    type: array
                    items:
                      type: object
                      required: [id, username, name]
                      properties: { id: { type: integer }, username: { type: string }, name: { type: string } }
                  meta: { $ref: "#/components/schemas/ActivityMeta" }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/activity/status:
    get:
      operationId: getActivityStatus
      tags: [Activity]
      summary: How fresh each table is
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/viewer"
        - $ref: "#/components/parameters/rollups"
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [tables, meta]
                properties:
                  tables:
                    type: array
                    items:
                      type: object
                      required: [name, rows, synced_at, pending]
                      properties:
                        name: { type: string }
                        rows: { type: [integer, "null"], description: Null for a viewer. }
                        synced_at: { oneOf: [{ $ref: "#/components/schemas/Time" }, { type: "null" }] }
                        pending: { type: integer }
                  meta: { $ref: "#/components/schemas/ActivityMeta" }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/activity/rows/{table}:
    post:
      operationId: writeActivityRows
      tags: [Activity]
      summary: Upsert whole rows by key
      description: A row whose `operation` is `delete` deletes.
      security: [{ token: [admin] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/table"
        - name: columns
          in: query
          description: "For CSV without a header: the names, separated by commas."
          schema: { type: string }
        - $ref: "#/components/parameters/version"
        - $ref: "#/components/parameters/keepBefore"
      requestBody:
        required: true
        content:
          text/csv:
            example: |
              id,title
              1,bug
          application/x-ndjson: {}
      responses:
        "200":
          description: On disk.
          content:
            application/json:
              schema:
                type: object
                required: [rows, ignored_columns]
                properties:
                  rows: { type: integer }
                  ignored_columns: { type: array, items: { type: string } }
                  nulled_values: { type: integer, description: "With `version`: values that couldn't be read." }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/activity/sync:
    get:
      operationId: getSyncCheckpoint
      tags: [Activity]
      summary: "For the sync worker: a new version, and its last checkpoint"
      security: [{ token: [admin] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [version, checkpoint, checkpoint_version]
                properties:
                  version: { $ref: "#/components/schemas/Time" }
                  checkpoint_version: { $ref: "#/components/schemas/Time" }
                  checkpoint:
                    description: The worker's own, which the server only keeps.
                    type: [object, "null"]
                    additionalProperties: true
        default: { $ref: "#/components/responses/Failure" }
    post:
      operationId: saveSyncCheckpoint
      tags: [Activity]
      summary: "For the sync worker: save its progress"
      security: [{ token: [admin] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/version"
        - name: replaces
          in: query
          description: The `checkpoint_version` that the worker read. If that has changed since, the answer is 503.
          schema: { type: string }
        - name: synced_at
          in: query
          description: The store has every change up to this time.
          schema: { type: string }
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [checkpoint, pending]
              properties:
                checkpoint:
                  description: The worker's own, which the server only keeps.
                  type: [object, "null"]
                  additionalProperties: true
                pending:
                  type: object
                  description: Changes that wait, by table.
                  additionalProperties: { type: integer }
            example: { checkpoint: {}, pending: { events: 0 } }
      responses:
        "200": { description: Saved., content: { application/json: { schema: { type: object } } } }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/activity/sync/sweep/{table}:
    post:
      operationId: sweepActivityTable
      tags: [Activity]
      summary: "For the sync worker: delete the rows that are older than `version`"
      security: [{ token: [admin] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/table"
        - $ref: "#/components/parameters/version"
        - $ref: "#/components/parameters/keepBefore"
        - name: replace
          in: query
          description: "Also delete what pipelines and webhooks have reported."
          schema: { type: boolean }
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema: { type: object, required: [deleted], properties: { deleted: { type: integer } } }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/audit:
    get:
      operationId: getAudit
      tags: [Access]
      summary: Who has changed what, newest first
      security: [{ token: [admin] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/rollups"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [entries, next_cursor, meta]
                properties:
                  entries: { type: array, items: { $ref: "#/components/schemas/AuditEntry" } }
                  next_cursor: { type: [string, "null"] }
                  meta: { $ref: "#/components/schemas/Meta" }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/usage:
    get:
      operationId: getUsage
      tags: [Access]
      summary: What each service stores, largest first
      description: "The window defaults to 7 days. Days are in UTC."
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/rollups"
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [services, days, meta]
                properties:
                  services:
                    type: array
                    items:
                      type: object
                      required: [service, spans, errors, logs, bytes]
                      properties:
                        service: { type: string }
                        spans: { type: integer }
                        errors: { type: integer }
                        logs: { type: integer }
                        bytes: { type: integer, description: "An estimate." }
                  days:
                    type: array
                    items:
                      type: object
                      required: [date, service, spans, errors, logs, bytes]
                      properties:
                        date: { $ref: "#/components/schemas/Date" }
                        service: { type: string }
                        spans: { type: integer }
                        errors: { type: integer }
                        logs: { type: integer }
                        bytes: { type: integer, description: "An estimate." }
                  meta: { $ref: "#/components/schemas/Meta" }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/store/usage:
    get:
      operationId: getStoreUsage
      tags: [Access]
      summary: What each tenant stores, and when the disk will be full
      security: [{ token: [operator] }]
      parameters:
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [tenants, bytes_per_day, disk_free_bytes, full_on]
                properties:
                  tenants:
                    type: array
                    items:
                      type: object
                      required: [tenant, spans, errors, logs, bytes]
                      properties:
                        tenant: { type: string }
                        spans: { type: integer }
                        errors: { type: integer }
                        logs: { type: integer }
                        bytes: { type: integer, description: "An estimate." }
                  bytes_per_day: { type: integer }
                  disk_free_bytes: { type: integer }
                  full_on: { oneOf: [{ $ref: "#/components/schemas/Date" }, { type: "null" }] }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/whoami:
    get:
      operationId: whoAmI
      tags: [Access]
      summary: What the caller may do
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [tenant, scope, viewer, person, tenants, name, guarded]
                properties:
                  tenant: { type: string }
                  scope: { enum: [read, member, admin, operator] }
                  viewer: { type: [string, "null"] }
                  person: { type: [string, "null"], description: "Whom the proxy has signed in." }
                  tenants: { type: array, items: { type: string }, description: "Where that person has a role." }
                  name: { type: string, description: "As the audit calls the caller." }
                  guarded: { type: boolean, description: "Whether the server asks who is calling." }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/tenants:
    get:
      operationId: listTenants
      tags: [Access]
      summary: The tenants that have data or tokens
      security: [{ token: [operator] }]
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [tenants]
                properties:
                  tenants:
                    type: array
                    items:
                      type: object
                      required: [name, spans, errors]
                      properties: { name: { type: string }, spans: { type: integer }, errors: { type: integer } }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/tokens:
    post:
      operationId: createToken
      tags: [Access]
      summary: Create a token for the tenant
      security: [{ token: [admin] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [scope]
              properties:
                scope: { enum: [browser, ingest, ci, read, member, admin] }
                name: { type: string }
                viewer: { type: string, description: "A user's id, or `anonymous`: whose view of activity it has." }
                expires_in: { type: string, description: A duration. }
            example: { scope: read, name: Grafana, expires_in: 90d }
      responses:
        "201":
          description: The token.
          content:
            application/json:
              schema:
                allOf: [{ $ref: "#/components/schemas/Token" }]
                required: [token]
                properties: { token: { type: string, description: "The secret, which is shown only here." } }
        default: { $ref: "#/components/responses/Failure" }
    get:
      operationId: listTokens
      tags: [Access]
      summary: The tenant's tokens
      security: [{ token: [admin] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [tokens]
                properties: { tokens: { type: array, items: { $ref: "#/components/schemas/Token" } } }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/tokens/{id}:
    delete:
      operationId: revokeToken
      tags: [Access]
      summary: Revoke a token
      security: [{ token: [admin] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - { name: id, in: path, required: true, schema: { type: string } }
      responses:
        "200":
          description: The token that was revoked.
          content: { application/json: { schema: { $ref: "#/components/schemas/Token" } } }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/erase:
    post:
      operationId: erase
      tags: [Operations]
      summary: Delete a tenant's matching data
      security: [{ token: [admin] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              description: Give one of `user`, `attr`, `activity_user` and `all`.
              properties:
                user: { type: string, description: "An id, an email or a name. The user's whole traces go." }
                attr: { type: string, description: "`KEY=VALUE`" }
                activity_user: { type: string }
                all: { const: true }
                dry_run: { type: boolean }
            example: { user: u7, dry_run: true }
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [dry_run, rows]
                properties:
                  dry_run: { type: boolean }
                  rows: { type: object, description: By table., additionalProperties: { type: integer } }
                  off_disk: { type: boolean, description: Whether the files that held them are already gone. }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/store/days:
    get:
      operationId: listStoredDays
      tags: [Operations]
      summary: The days in the store
      security: [{ token: [operator] }]
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [days]
                properties:
                  days:
                    type: array
                    items:
                      type: object
                      required: [day, rows, bytes, missing_rollups]
                      properties:
                        day: { $ref: "#/components/schemas/StoredDay" }
                        rows: { type: integer }
                        bytes: { type: integer }
                        missing_rollups: { type: array, items: { type: string } }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/store/verify:
    post:
      operationId: verify
      tags: [Operations]
      summary: Compare every rollup with the raw rows
      security: [{ token: [operator] }]
      parameters:
        - $ref: "#/components/parameters/day"
        - { name: repair, in: query, description: Also repair what can be., schema: { type: boolean } }
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [sound, findings]
                properties:
                  sound: { type: boolean }
                  findings:
                    type: array
                    items:
                      type: object
                      required: [day, problem, table, rollup, part, repaired, message]
                      properties:
                        day: { $ref: "#/components/schemas/StoredDay" }
                        problem: { enum: [differs, damaged_rollup, damaged_rows, set_aside, missing_shapes] }
                        table: { type: string }
                        rollup: { type: [string, "null"] }
                        part: { type: string }
                        repaired: { type: boolean }
                        message: { type: string }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/store/backfill:
    post:
      operationId: backfill
      tags: [Operations]
      summary: Build the rollups that older data lacks
      security: [{ token: [operator] }]
      parameters:
        - $ref: "#/components/parameters/day"
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [built]
                properties:
                  built:
                    type: array
                    items:
                      type: object
                      required: [day, rollups]
                      properties:
                        day: { $ref: "#/components/schemas/StoredDay" }
                        rollups: { type: array, items: { type: string } }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/store/merge:
    post:
      operationId: mergeClosedDays
      tags: [Operations]
      summary: Merge the parts of closed days now
      security: [{ token: [operator] }]
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema: { type: object, required: [merged], properties: { merged: { type: integer } } }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/store/backup:
    get:
      operationId: backUp
      tags: [Operations]
      summary: The whole store, for `spanfold restore`
      security: [{ token: [operator] }]
      responses:
        "200": { description: A later failure cuts the connection., content: { application/octet-stream: {} } }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/status:
    get:
      operationId: getStatus
      tags: [Operations]
      summary: The server's own figures
      security: [{ token: [monitor] }]
      responses:
        "200":
          description: The answer.
          content: { application/json: { schema: { $ref: "#/components/schemas/Status" } } }
        default: { $ref: "#/components/responses/Failure" }

  /metrics:
    get:
      operationId: getMetrics
      tags: [Operations]
      summary: The same for Prometheus
      security: [{ token: [monitor] }]
      responses:
        "200": { description: The answer., content: { text/plain: {} } }
        default: { $ref: "#/components/responses/Failure" }

  /healthz:
    get:
      operationId: getHealth
      tags: [Operations]
      summary: Whether the server is alive
      security: []
      responses:
        "200": { description: It is., content: { text/plain: {} } }
        default: { $ref: "#/components/responses/Failure" }

  /readyz:
    get:
      operationId: getReadiness
      tags: [Operations]
      summary: Whether the store answers, and has room for writes
      security: []
      responses:
        "200": { description: It does., content: { text/plain: {} } }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/routes:
    get:
      operationId: listRoutes
      tags: [Operations]
      summary: Every route, gRPC's included
      security: [{ token: [read] }]
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [routes]
                properties:
                  routes:
                    type: array
                    items:
                      type: object
                      required: [method, path, scope]
                      properties: { method: { type: string }, path: { type: string }, scope: { type: string } }
        default: { $ref: "#/components/responses/Failure" }

  /api/v1/openapi.json:
    get:
      operationId: getOpenApi
      tags: [Operations]
      summary: This file
      security: []
      responses:
        "200": { description: The answer., content: { application/json: {} } }
        default: { $ref: "#/components/responses/Failure" }

  /jaeger/api/services:
    get:
      operationId: jaegerServices
      tags: [Jaeger]
      summary: All services
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                allOf: [{ $ref: "#/components/schemas/JaegerReply" }]
                required: [data]
                properties: { data: { type: array, items: { type: string } } }
        default: { $ref: "#/components/responses/JaegerFailure" }

  /jaeger/api/services/{service}/operations:
    get:
      operationId: jaegerOperationNames
      tags: [Jaeger]
      summary: A service's span names
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - { name: service, in: path, required: true, schema: { type: string }, example: cart }
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                allOf: [{ $ref: "#/components/schemas/JaegerReply" }]
                required: [data]
                properties: { data: { type: array, items: { type: string } } }
        default: { $ref: "#/components/responses/JaegerFailure" }

  /jaeger/api/services/{prefix}/{service}/operations:
    get:
      operationId: jaegerOperationNamesWithSlash
      tags: [Jaeger]
      summary: The same for a service whose name has a slash
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - { name: prefix, in: path, required: true, schema: { type: string }, example: shop }
        - { name: service, in: path, required: true, schema: { type: string }, example: stock }
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                allOf: [{ $ref: "#/components/schemas/JaegerReply" }]
                required: [data]
                properties: { data: { type: array, items: { type: string } } }
        default: { $ref: "#/components/responses/JaegerFailure" }

  /jaeger/api/operations:
    get:
      operationId: jaegerOperations
      tags: [Jaeger]
      summary: A service's span names by kind
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/jaegerService"
        - { name: spanKind, in: query, schema: { enum: [internal, server, client, producer, consumer] } }
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                allOf: [{ $ref: "#/components/schemas/JaegerReply" }]
                required: [data]
                properties: { data: { $ref: "#/components/schemas/JaegerOperations" } }
        default: { $ref: "#/components/responses/JaegerFailure" }

  /jaeger/api/traces:
    get:
      operationId: jaegerSearch
      tags: [Jaeger]
      summary: The newest traces with a matching span
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - { name: service, in: query, schema: { type: string } }
        - { name: operation, in: query, schema: { type: string } }
        - { name: tags, in: query, description: A JSON object., schema: { type: string } }
        - { name: tag, in: query, description: "`key:value`", schema: { type: array, items: { type: string } } }
        - { name: minDuration, in: query, schema: { type: string } }
        - { name: maxDuration, in: query, schema: { type: string } }
        - name: start
          in: query
          description: In Unix microseconds; by default two days before `end`.
          schema: { type: integer }
          example: 1709251200000000
        - name: end
          in: query
          description: Likewise, and included; by default now.
          schema: { type: integer }
          example: 1709337600000000
        - $ref: "#/components/parameters/limit"
        - name: traceID
          in: query
          description: These traces, in place of a search.
          schema: { type: array, items: { type: string } }
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                allOf: [{ $ref: "#/components/schemas/JaegerReply" }]
                required: [data]
                properties: { data: { type: array, items: { $ref: "#/components/schemas/JaegerTrace" } } }
        default: { $ref: "#/components/responses/JaegerFailure" }

  /jaeger/api/traces/{id}:
    get:
      operationId: jaegerTrace
      tags: [Jaeger]
      summary: One trace
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/traceId"
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                allOf: [{ $ref: "#/components/schemas/JaegerReply" }]
                required: [data]
                properties: { data: { type: array, items: { $ref: "#/components/schemas/JaegerTrace" } } }
        default: { $ref: "#/components/responses/JaegerFailure" }

  /jaeger/api/dependencies:
    get:
      operationId: jaegerDependencies
      tags: [Jaeger]
      summary: Calls between services
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - name: endTs
          in: query
          description: In Unix milliseconds; by default now.
          schema: { type: integer }
          example: 1709337600000
        - { name: lookback, in: query, description: In milliseconds., schema: { type: integer, default: 86400000 } }
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                allOf: [{ $ref: "#/components/schemas/JaegerReply" }]
                required: [data]
                properties:
                  data:
                    type: array
                    items:
                      type: object
                      required: [parent, child, callCount]
                      properties: { parent: { type: string }, child: { type: string }, callCount: { type: integer } }
        default: { $ref: "#/components/responses/JaegerFailure" }

  /jaeger/api/v3/services:
    get:
      operationId: jaegerV3Services
      tags: [Jaeger]
      summary: All services
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [services]
                properties: { services: { type: array, items: { type: string } } }
        default: { $ref: "#/components/responses/JaegerFailure" }

  /jaeger/api/v3/operations:
    get:
      operationId: jaegerV3Operations
      tags: [Jaeger]
      summary: A service's span names by kind
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/jaegerService"
        - { name: span_kind, in: query, schema: { enum: [internal, server, client, producer, consumer] } }
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [operations]
                properties: { operations: { $ref: "#/components/schemas/JaegerOperations" } }
        default: { $ref: "#/components/responses/JaegerFailure" }

  /jaeger/api/v3/traces/{id}:
    get:
      operationId: jaegerV3Trace
      tags: [Jaeger]
      summary: One trace in OTLP JSON
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/traceId"
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [result]
                properties:
                  result:
                    type: object
                    required: [resourceSpans]
                    properties: { resourceSpans: { type: array, items: { type: object, additionalProperties: true } } }
        default: { $ref: "#/components/responses/JaegerFailure" }

  /tempo/api/echo:
    get:
      operationId: tempoEcho
      tags: [Tempo]
      summary: Says `echo`
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
      responses:
        "200":
          description: The answer.
          content:
            text/plain: {}
        default: { $ref: "#/components/responses/TempoFailure" }

  /tempo/api/status/buildinfo:
    get:
      operationId: tempoBuildInfo
      tags: [Tempo]
      summary: The release of Tempo whose API is served
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: { type: string }
        default: { $ref: "#/components/responses/TempoFailure" }

  /tempo/api/traces/{id}:
    get:
      operationId: tempoTrace
      tags: [Tempo]
      summary: One trace, as protobuf if `Accept` asks for it
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/traceId"
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [batches]
                properties: { batches: { type: array, items: { type: object, additionalProperties: true } } }
            application/protobuf: {}
        default: { $ref: "#/components/responses/TempoFailure" }

  /tempo/api/v2/traces/{id}:
    get:
      operationId: tempoTraceV2
      tags: [Tempo]
      summary: The same, and whether it is whole
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/traceId"
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [trace, metrics]
                properties:
                  trace: { type: object, additionalProperties: true }
                  metrics: { type: object, additionalProperties: true }
                  status: { const: PARTIAL }
                  message: { type: string }
            application/protobuf: {}
        default: { $ref: "#/components/responses/TempoFailure" }

  /tempo/api/search:
    get:
      operationId: tempoSearch
      tags: [Tempo]
      summary: The newest traces in which a TraceQL search selects a span
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/tempoStart"
        - $ref: "#/components/parameters/tempoEnd"
        - $ref: "#/components/parameters/tempoSince"
        - { name: q, in: query, schema: { type: string }, example: "{ status = error } || {} | by(kind)" }
        - { name: tags, in: query, description: "In place of `q`, in logfmt.", schema: { type: string } }
        - { name: minDuration, in: query, schema: { type: string } }
        - { name: maxDuration, in: query, schema: { type: string } }
        - { name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 10000, default: 20 } }
        - name: spss
          in: query
          description: Spans shown of each set. 0 is all.
          schema: { type: integer, default: 3 }
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [traces, metrics]
                properties:
                  traces:
                    type: array
                    items:
                      type: object
                      required:
                        [
                          traceID,
                          rootServiceName,
                          rootTraceName,
                          startTimeUnixNano,
                          durationMs,
                          spanSet,
                          spanSets,
                          serviceStats,
                        ]
                      properties:
                        traceID: { $ref: "#/components/schemas/TraceId" }
                        rootServiceName: { type: string }
                        rootTraceName: { type: string }
                        startTimeUnixNano: { type: string }
                        durationMs: { type: integer }
                        spanSet: { $ref: "#/components/schemas/TempoSpanSet" }
                        spanSets: { type: array, items: { $ref: "#/components/schemas/TempoSpanSet" } }
                        serviceStats:
                          type: object
                          additionalProperties:
                            type: object
                            properties: { spanCount: { type: integer }, errorCount: { type: integer } }
                  metrics: { type: object, additionalProperties: true }
        default: { $ref: "#/components/responses/TempoFailure" }

  /tempo/api/search/tags:
    get:
      operationId: tempoTagNames
      tags: [Tempo]
      summary: Attributes' keys
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/tempoStart"
        - $ref: "#/components/parameters/tempoEnd"
        - $ref: "#/components/parameters/tempoSince"
        - $ref: "#/components/parameters/tempoDraft"
        - $ref: "#/components/parameters/tempoTagLimit"
        - { name: scope, in: query, schema: { enum: [none, resource, span, event, link, instrumentation, intrinsic] } }
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [tagNames, metrics]
                properties:
                  tagNames:
                    type: array
                    items:
                      type: string
                  metrics: { type: object, additionalProperties: true }
        default: { $ref: "#/components/responses/TempoFailure" }

  /tempo/api/v2/search/tags:
    get:
      operationId: tempoTags
      tags: [Tempo]
      summary: Attributes' keys and intrinsics, by scope
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/tempoStart"
        - $ref: "#/components/parameters/tempoEnd"
        - $ref: "#/components/parameters/tempoSince"
        - $ref: "#/components/parameters/tempoDraft"
        - $ref: "#/components/parameters/tempoTagLimit"
        - { name: scope, in: query, schema: { enum: [none, resource, span, event, link, instrumentation, intrinsic] } }
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [scopes, metrics]
                properties:
                  scopes:
                    type: array
                    items:
                      type: object
                      required: [name, tags]
                      properties: { name: { type: string }, tags: { type: array, items: { type: string } } }
                  metrics: { type: object, additionalProperties: true }
        default: { $ref: "#/components/responses/TempoFailure" }

  /tempo/api/search/tag/{tag}/values:
    get:
      operationId: tempoTagTexts
      tags: [Tempo]
      summary: An attribute's commonest values
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/tempoStart"
        - $ref: "#/components/parameters/tempoEnd"
        - $ref: "#/components/parameters/tempoSince"
        - $ref: "#/components/parameters/tempoDraft"
        - $ref: "#/components/parameters/tempoTagLimit"
        - { name: tag, in: path, required: true, schema: { type: string }, example: service.name }
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [tagValues, metrics]
                properties:
                  tagValues:
                    type: array
                    items:
                      type: string
                  metrics: { type: object, additionalProperties: true }
        default: { $ref: "#/components/responses/TempoFailure" }

  /tempo/api/v2/search/tag/{tag}/values:
    get:
      operationId: tempoTagValues
      tags: [Tempo]
      summary: A field's commonest values, with their types
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/tempoStart"
        - $ref: "#/components/parameters/tempoEnd"
        - $ref: "#/components/parameters/tempoSince"
        - $ref: "#/components/parameters/tempoDraft"
        - $ref: "#/components/parameters/tempoTagLimit"
        - { name: tag, in: path, required: true, schema: { type: string }, example: resource.service.name }
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/TempoTagValues"
        default: { $ref: "#/components/responses/TempoFailure" }

  /tempo/api/v2/search/tag/{prefix}/{tag}/values:
    get:
      operationId: tempoSlashedTagValues
      tags: [Tempo]
      summary: The same for a key with a slash
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/tempoStart"
        - $ref: "#/components/parameters/tempoEnd"
        - $ref: "#/components/parameters/tempoSince"
        - $ref: "#/components/parameters/tempoDraft"
        - $ref: "#/components/parameters/tempoTagLimit"
        - { name: prefix, in: path, required: true, schema: { type: string }, example: span.team }
        - { name: tag, in: path, required: true, schema: { type: string }, example: name }
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/TempoTagValues"
        default: { $ref: "#/components/responses/TempoFailure" }

  /tempo/api/metrics/query_range:
    get:
      operationId: tempoMetricRange
      tags: [Tempo]
      summary: A TraceQL metric over time
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/tempoStart"
        - $ref: "#/components/parameters/tempoEnd"
        - $ref: "#/components/parameters/tempoSince"
        - { name: q, in: query, required: true, schema: { type: string }, example: "{} | rate() by (name)" }
        - { name: step, in: query, description: Seconds or a duration., schema: { type: string } }
        - { name: exemplars, in: query, description: At most., schema: { type: integer, default: 100 } }
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [series, metrics]
                properties:
                  series:
                    type: array
                    items:
                      type: object
                      required: [labels, samples, exemplars]
                      properties:
                        labels: { $ref: "#/components/schemas/TempoLabels" }
                        samples:
                          type: array
                          items:
                            { type: object, properties: { timestampMs: { type: string }, value: { type: number } } }
                        exemplars:
                          type: array
                          items:
                            type: object
                            properties:
                              labels: { $ref: "#/components/schemas/TempoLabels" }
                              timestampMs: { type: string }
                              value: { type: number }
                  metrics: { type: object, additionalProperties: true }
        default: { $ref: "#/components/responses/TempoFailure" }

  /tempo/api/metrics/query:
    get:
      operationId: tempoMetric
      tags: [Tempo]
      summary: A TraceQL metric for the whole window
      security: [{ token: [read] }]
      parameters:
        - $ref: "#/components/parameters/tenant"
        - $ref: "#/components/parameters/tempoStart"
        - $ref: "#/components/parameters/tempoEnd"
        - $ref: "#/components/parameters/tempoSince"
        - { name: q, in: query, required: true, schema: { type: string }, example: "{} | rate() by (name)" }
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required: [series, metrics]
                properties:
                  series:
                    type: array
                    items:
                      type: object
                      required: [labels, value]
                      properties: { labels: { $ref: "#/components/schemas/TempoLabels" }, value: { type: number } }
                  metrics: { type: object, additionalProperties: true }
        default: { $ref: "#/components/responses/TempoFailure" }

components:
  securitySchemes:
    token:
      type: http
      scheme: bearer
      description: >-
        Needed once the server has an admin token. Each operation names its scope: `admin` covers `read` and `ingest`, and the configured admin token covers all, `operator` and `monitor` too.
  parameters:
    tenant:
      name: X-Scope-OrgID
      in: header
      description: The tenant. With tokens, the token decides.
      schema: { type: string, default: default }
    from:
      name: from
      in: query
      description: >-
        RFC 3339, a date, Unix seconds or `now-24h`. By default an hour before `to`, unless the operation says otherwise.
      schema: { type: string }
      example: "2024-03-01"
    to:
      name: to
      in: query
      description: The end of the window, which is left out. In the same forms; by default now.
      schema: { type: string }
      example: "2024-03-02"
    rollups:
      name: rollups
      in: query
      description: With `off`, the same answer is computed from raw rows.
      schema: { enum: ["on", "off"], default: "on" }
    limit: { name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 10000, default: 100 } }
    cursor:
      name: cursor
      in: query
      description: The last page's `next_cursor`, sent with the same other parameters.
      schema: { type: string }
    step:
      name: step
      in: query
      description: A bucket's length, such as `5m`. By default one that suits the window.
      schema: { type: string }
    sort:
      name: sort
      in: query
      description: Descending. `span_duration` ranks a trace by its longest matching span in the window.
      schema: { enum: [start, duration, span_duration], default: start }
    spanFilters:
      name: filters
      in: query
      description: >-
        On one and the same span: `key=value`, `key!=value`, `key~=text` (contains, in any case) and `attr.KEY=value`, which also finds an array's element. `attr.KEY`, `http_status` and `duration` compare with `>=`, `<=`, `>` and `<`. Repeats of `key=` mean any of them; all else must hold. With `trace_id` and no window, the window is all time.
      schema:
        type: object
        properties:
          service: { type: string }
          name: { type: string }
          method: { type: string }
          http_status: { type: string }
          env: { type: string }
          namespace: { type: string }
          version: { type: string }
          kind: { enum: [internal, server, client, producer, consumer] }
          status: { enum: [unset, ok, error] }
          error: { type: boolean }
          root: { type: boolean }
          entry: { type: boolean, description: "Spans of kind server or consumer, and roots." }
          duration: { type: string, description: As in `duration>1s`. }
          min_duration: { type: string, description: Such as `250ms`. }
          max_duration: { type: string }
          min_trace_duration: { type: string, description: A floor on the span's whole trace. }
          q:
            type: string
            description: "Words that must all occur in the service, the name, the status message or an exception's type or message."
          pid: { type: integer }
          tid: { type: integer }
          traceql: { type: string, description: The spans that this TraceQL search selects. }
          trace_id: { type: string }
        additionalProperties: true
      explode: true
    errorFilters:
      name: filters
      in: query
      description: >-
        `key=value`, `key!=value`, `key~=text` (contains, in any case) and `attr.KEY=value`. Repeats of `key=` mean any of them; all else must hold.
      schema:
        type: object
        properties:
          service: { type: string }
          env: { type: string }
          version: { type: string }
          browser: { type: string }
          url: { type: string }
          user: { type: string }
          type: { type: string }
          origin: { type: boolean }
          fingerprint: { type: string }
          first_version: { type: string }
          assignee: { type: string, description: Empty for nobody. }
          source: { type: string }
          state: { type: string }
          trace_id: { type: string }
          span_id: { type: string }
          q: { type: string, description: "Words that must all occur in the type, the message or the stack." }
        additionalProperties: true
      explode: true
    echo:
      name: echo
      in: query
      description: "Also counts the failed spans that only repeat another error."
      schema: { type: boolean }
    errorFacet:
      name: facet
      in: query
      description: "A key whose values to count, such as `attr.plan`. Up to 20."
      schema: { type: array, items: { type: string } }
    errorFacetLimit:
      { name: facet_limit, in: query, schema: { type: integer, minimum: 1, maximum: 10000, default: 50 } }
    traceId:
      name: id
      in: path
      required: true
      description: In hex, padded or not, or a W3C `traceparent`.
      schema: { type: string }
      example: "4bf92f3577b34da6a3ce929d0e0e4736"
    fingerprint:
      name: fingerprint
      in: path
      required: true
      description: "16 hex digits."
      schema: { type: string }
      example: "5eed00000000c0de"
    key:
      name: key
      in: query
      description: The filter key whose values are wanted. Without it, keys are suggested.
      schema: { type: string }
      example: service
    prefix: { name: prefix, in: query, description: What has been typed., schema: { type: string } }
    suggestionLimit: { name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 1000, default: 20 } }
    viewer:
      name: viewer
      in: query
      description: "A user's id, or `anonymous`: only what that person may see."
      schema: { type: string }
    group:
      name: group
      in: query
      description: An id or a full path. Give it or `project`.
      schema: { type: string }
      example: shop
    project: { name: project, in: query, description: An id or a full path., schema: { type: string } }
    tier:
      name: tier
      in: query
      description: "Of environments: `production` (the default), `staging`, `testing`, `development` or `other`."
      schema: { type: array, items: { type: string } }
    q: { name: q, in: query, description: A part of the name., schema: { type: string } }
    table:
      name: table
      in: path
      required: true
      description: One of those that `/api/v1/activity/status` lists.
      schema: { type: string }
      example: labels
    version:
      name: version
      in: query
      description: "For the sync worker: what `GET /api/v1/activity/sync` gave."
      schema: { type: string }
      example: "2024-03-01T12:00:00Z"
    keepBefore:
      name: keep_before
      in: query
      description: "For the sync worker: events from before this time are not deleted."
      schema: { type: string }
    day:
      name: day
      in: query
      description: Dates. By default every stored day.
      schema: { type: array, items: { type: string } }
    jaegerService: { name: service, in: query, required: true, schema: { type: string }, example: cart }
    tempoStart:
      name: start
      in: query
      description: >-
        Unix seconds or nanoseconds, or RFC 3339. Without a window, a search takes all time, a metric the last hour, and tags the last day that has spans.
      schema: { type: string }
      example: "1709251200"
    tempoEnd:
      { name: end, in: query, description: Likewise; by default now., schema: { type: string }, example: "1709337600" }
    tempoSince: { name: since, in: query, description: "A duration, in place of `start`.", schema: { type: string } }
    tempoDraft: { name: q, in: query, description: A search that may be unfinished., schema: { type: string } }
    tempoTagLimit: { name: limit, in: query, description: "At most 10,000 are given.", schema: { type: integer } }
  responses:
    TempoFailure:
      description: The message alone. That of a wrong query has its line and column.
      content: { text/plain: {} }
    Failure:
      description: "429 and 503 come with `Retry-After`, and may be retried."
      content: { application/json: { schema: { $ref: "#/components/schemas/Failure" } } }
    SentryFailure:
      description: A failure, as Sentry gives it.
      content:
        { application/json: { schema: { type: object, required: [detail], properties: { detail: { type: string } } } } }
    OtlpFailure:
      description: OTLP's Status, in the request's encoding. 429 and 503 come with `Retry-After`.
      content:
        application/json:
          schema:
            type: object
            required: [code, message]
            properties: { code: { type: integer }, message: { type: string } }
        application/x-protobuf: {}
    JaegerFailure:
      description: A failure, as Jaeger words it.
      content:
        application/json:
          schema:
            allOf: [{ $ref: "#/components/schemas/JaegerReply" }]
            required: [data]
            properties: { data: { type: "null" } }
  schemas:
    Time:
      type: string
      description: RFC 3339 in UTC, with nine decimals.
      pattern: '^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{9}Z$'
    Date: { type: string, pattern: '^\d{4}-\d\d-\d\d$' }
    StoredDay:
      description: A date, or `undated` for the tables that don't expire.
      anyOf: [{ $ref: "#/components/schemas/Date" }, { const: undated }]
    TraceId: { type: string, pattern: "^[0-9a-f]{32}$" }
    SpanId: { type: string, pattern: "^[0-9a-f]{16}$" }
    Cursor: { type: [string, "null"], description: The `cursor` of the next page; null on the last. }
    Attributes:
      type: object
      description: >-
        Integers keep every digit. Non-finite doubles are strings, bytes are base64, and an empty value is null.
      additionalProperties: true
    ValueCounts:
      type: array
      items:
        type: object
        required: [value, count]
        properties: { value: { type: string }, count: { type: integer } }
      description: By count descending, then by value.
    Meta:
      type: object
      description: What the answer cost, and the window that it covers.
      required: [served_by, rows_read, elapsed_ms]
      properties:
        served_by:
          type: array
          items: { type: string }
          description: "`raw`, and the names of the rollups that were read."
        rows_read: { type: integer }
        elapsed_ms: { type: number }
        unconverted_days:
          type: array
          items: { $ref: "#/components/schemas/Date" }
          description: After an upgrade, the days whose spans the answer lacks so far.
        from: { $ref: "#/components/schemas/Time" }
        to: { $ref: "#/components/schemas/Time" }
    Failure:
      type: object
      required: [error]
      properties:
        error:
          type: object
          required: [code, message]
          properties:
            code:
              enum:
                [
                  invalid,
                  unauthorized,
                  forbidden,
                  not_found,
                  unsupported,
                  too_large,
                  too_costly,
                  overloaded,
                  unavailable,
                  cancelled,
                  internal,
                ]
            message: { type: string, description: Names the cause and the fix. }
    OtlpReply:
      type: object
      properties:
        partialSuccess:
          type: object
          description: With a count of 0, it only warns of a wrong clock.
          required: [errorMessage]
          properties:
            rejectedSpans: { type: string }
            rejectedLogRecords: { type: string }
            errorMessage: { type: string }
    Import:
      type: object
      required: [accepted, repeated, rejected, from, to, trace_id, problems, counts]
      properties:
        accepted: { type: integer, description: Spans that were stored. }
        repeated: { type: integer, description: Spans that already were. }
        rejected: { type: integer }
        from:
          oneOf: [{ $ref: "#/components/schemas/Time" }, { type: "null" }]
          description: With `to`, a window that holds all of the file.
        to: { oneOf: [{ $ref: "#/components/schemas/Time" }, { type: "null" }] }
        trace_id:
          oneOf: [{ $ref: "#/components/schemas/TraceId" }, { type: "null" }]
          description: The file's only trace, if it has just one.
        problems:
          type: array
          items: { type: string }
          description: A line for each kind of rejection, repair and skipped record.
        counts:
          type: object
          description: Every counter that rose, as `METRIC` or `METRIC.REASON`.
          additionalProperties: { type: integer }
    ListedTrace:
      type: object
      description: Its figures cover the whole trace, whatever the window and the filters.
      required:
        [
          trace_id,
          start,
          duration_ns,
          span_count,
          error_count,
          service_count,
          root_service,
          root_name,
          root_status,
          has_root,
        ]
      properties:
        trace_id: { $ref: "#/components/schemas/TraceId" }
        start: { $ref: "#/components/schemas/Time" }
        duration_ns: { type: integer }
        span_count: { type: integer }
        error_count: { type: integer }
        service_count: { type: integer }
        root_service: { type: string }
        root_name: { type: string }
        root_status: { enum: [unset, ok, error] }
        has_root: { type: boolean, description: "If false, the earliest span stands in for the root." }
        span_id: { $ref: "#/components/schemas/SpanId", description: "With `sort=span_duration`, the longest match." }
        span_duration_ns: { type: integer }
    Span:
      type: object
      description: With `detail=outline` it has only the required fields.
      required:
        [
          span_id,
          parent_span_id,
          name,
          sent_name,
          service,
          kind,
          start,
          duration_ns,
          status,
          status_message,
          error,
          event_count,
        ]
      properties:
        span_id: { $ref: "#/components/schemas/SpanId" }
        parent_span_id: { oneOf: [{ $ref: "#/components/schemas/SpanId" }, { type: "null" }] }
        name: { type: string, description: "For an HTTP span, with its route." }
        sent_name: { type: string }
        service: { type: string }
        kind: { enum: [internal, server, client, producer, consumer] }
        start: { $ref: "#/components/schemas/Time" }
        duration_ns: { type: integer }
        status: { enum: [unset, ok, error] }
        status_message: { type: string }
        error: { type: boolean }
        event_count: { type: integer }
        attributes: { $ref: "#/components/schemas/Attributes" }
        resource: { $ref: "#/components/schemas/Attributes" }
        scope:
          type: object
          required: [name, version, attributes]
          properties:
            name: { type: string }
            version: { type: string }
            attributes: { $ref: "#/components/schemas/Attributes" }
        trace_state: { type: string }
        flags: { type: integer }
        events:
          type: array
          items:
            type: object
            required: [time, name, attributes]
            properties:
              time: { $ref: "#/components/schemas/Time" }
              name: { type: string }
              attributes: { $ref: "#/components/schemas/Attributes" }
        links:
          type: array
          items:
            type: object
            required: [trace_id, span_id, trace_state, attributes]
            properties:
              trace_id: { $ref: "#/components/schemas/TraceId" }
              span_id: { $ref: "#/components/schemas/SpanId" }
              trace_state: { type: string }
              attributes: { $ref: "#/components/schemas/Attributes" }
        linked_from:
          type: array
          description: The spans that link to it. Only a trace's own routes give them.
          items:
            type: object
            required: [trace_id, span_id]
            properties:
              trace_id: { $ref: "#/components/schemas/TraceId" }
              span_id: { $ref: "#/components/schemas/SpanId" }
    ListedSpan:
      allOf: [{ $ref: "#/components/schemas/Span" }]
      required: [trace_id]
      properties: { trace_id: { $ref: "#/components/schemas/TraceId" } }
    Trace:
      type: object
      required: [trace_id, spans, warnings, meta]
      properties:
        trace_id: { $ref: "#/components/schemas/TraceId" }
        spans:
          type: array
          items:
            allOf: [{ $ref: "#/components/schemas/Span" }]
            required: [start_offset_ns, parent_index, logical_clock, depth, critical_ns, share_ns, skew_ns]
            properties:
              start_offset_ns: { type: integer }
              parent_index: { type: [integer, "null"], description: Into `spans`. }
              logical_clock: { type: integer }
              depth: { type: integer }
              critical_ns: { type: integer, description: Its own time on the critical path. }
              share_ns: { type: integer, description: Its share of the whole trace's duration. }
              skew_ns: { type: integer, description: What to add to its times to have them on the root's clock. }
              matched: { type: boolean, description: Whether `traceql` selects it. }
          description: In `logical_clock` order.
        warnings:
          type: array
          items:
            type: object
            required: [code, span_id, message]
            properties:
              code: { enum: [missing_parent, cycle, duplicate_span_id, truncated, clock_skew] }
              span_id: { oneOf: [{ $ref: "#/components/schemas/SpanId" }, { type: "null" }] }
              message: { type: string }
        meta: { $ref: "#/components/schemas/Meta" }
    TempoLabels:
      type: array
      items:
        type: object
        required: [key, value]
        properties:
          { key: { type: string }, value: { type: object, additionalProperties: true, description: OTLP's AnyValue. } }
    TempoSpanSet:
      type: object
      required: [spans, matched]
      properties:
        matched: { type: integer }
        attributes: { $ref: "#/components/schemas/TempoLabels" }
        spans:
          type: array
          items:
            type: object
            properties:
              spanID: { $ref: "#/components/schemas/SpanId" }
              name: { type: string }
              startTimeUnixNano: { type: string }
              durationNanos: { type: string }
              attributes: { $ref: "#/components/schemas/TempoLabels" }
    TempoTagValues:
      type: object
      required: [tagValues, metrics]
      properties:
        tagValues:
          type: array
          items:
            type: object
            required: [type, value]
            properties: { type: { enum: [string, int, float, bool, keyword] }, value: { type: string } }
        metrics: { type: object, additionalProperties: true }
    Estimate:
      type: number
      description: How many spans the stored ones stand for, by the sampling thresholds in their trace states.
    Points:
      type: array
      items:
        type: object
        required: [time, count, estimated, errors, p50_ns, p95_ns, p99_ns]
        properties:
          time: { $ref: "#/components/schemas/Time" }
          count: { type: integer }
          estimated: { $ref: "#/components/schemas/Estimate" }
          errors: { type: integer }
          p50_ns: { type: [integer, "null"] }
          p95_ns: { type: [integer, "null"] }
          p99_ns: { type: [integer, "null"] }
    Breakdown:
      type: object
      required: [distinct, top]
      properties: { distinct: { type: integer }, top: { $ref: "#/components/schemas/ValueCounts" } }
    ErrorGroup:
      type: object
      description: >-
        Its figures cover the events in the window that pass the filters, but for `first_seen_ever` and `first_version`.
      required:
        [
          fingerprint,
          type,
          message,
          service,
          state,
          count,
          users,
          first_seen,
          last_seen,
          first_seen_ever,
          first_version,
          assignee,
          note,
          link,
          browsers,
          urls,
          versions,
          histogram,
          caused_by,
          merged,
        ]
      properties:
        fingerprint: { type: string }
        type: { type: string }
        message: { type: string, description: The newest event's. }
        service: { type: string }
        state: { enum: [open, resolved, ignored, regressed] }
        count: { type: integer }
        users: { type: integer }
        first_seen: { oneOf: [{ $ref: "#/components/schemas/Time" }, { type: "null" }] }
        last_seen: { oneOf: [{ $ref: "#/components/schemas/Time" }, { type: "null" }] }
        first_seen_ever: { $ref: "#/components/schemas/Time" }
        first_version: { type: string }
        assignee: { type: [string, "null"] }
        note: { type: [string, "null"] }
        link: { type: [string, "null"] }
        caused_by: { type: [string, "null"], description: "The newest event's." }
        merged: { type: array, items: { type: string }, description: "The groups that were merged into it." }
        browsers: { $ref: "#/components/schemas/Breakdown" }
        urls: { $ref: "#/components/schemas/Breakdown" }
        versions: { $ref: "#/components/schemas/Breakdown" }
        histogram:
          type: array
          items:
            type: object
            required: [time, count]
            properties: { time: { $ref: "#/components/schemas/Time" }, count: { type: integer } }
    OneErrorGroup:
      allOf: [{ $ref: "#/components/schemas/ErrorGroup" }]
      required: [step_s, meta]
      properties:
        step_s: { type: integer }
        facets: { type: object, additionalProperties: { $ref: "#/components/schemas/ValueCounts" } }
        meta: { $ref: "#/components/schemas/Meta" }
    Frame:
      type: object
      required: [function, file, line, column, library]
      properties:
        function: { type: string }
        file: { type: string }
        line: { type: [integer, "null"] }
        column: { type: [integer, "null"] }
        library: { type: boolean }
        context:
          type: array
          items:
            { type: object, required: [line, text], properties: { line: { type: integer }, text: { type: string } } }
          description: "The source around it, where a map applied."
    ErrorEvent:
      type: object
      required:
        [
          time,
          source,
          type,
          message,
          stack,
          frames,
          exceptions,
          minified_stack,
          source_map_problems,
          id,
          echo,
          caused_by,
          has_trace,
          trace_expired,
          trace_id,
          span_id,
          user,
          url,
          browser,
          version,
          attributes,
          resource,
        ]
      properties:
        time: { $ref: "#/components/schemas/Time" }
        source: { enum: [span_event, span_status, log, sentry] }
        type: { type: string }
        message: { type: string }
        stack: { type: string }
        frames:
          type: array
          items: { $ref: "#/components/schemas/Frame" }
          description: "Of the exception that it is named for, innermost first."
        exceptions:
          type: array
          items:
            type: object
            required: [type, message, held, frames]
            properties:
              type: { type: string }
              message: { type: string }
              held: { type: boolean }
              frames: { type: array, items: { $ref: "#/components/schemas/Frame" } }
          description: "Where there are several: the raised one, its causes, and those that it holds."
        minified_stack: { type: [string, "null"], description: "As it was sent, if source maps changed it." }
        source_map_problems: { type: array, items: { type: string } }
        id: { type: string }
        echo: { type: boolean }
        caused_by:
          { type: [string, "null"], description: "The group of the deepest error that failed spans lead down to." }
        trace_expired: { type: boolean, description: "Whether they aren't, and would be past the retention." }
        has_trace: { type: boolean, description: "Whether spans of its trace are stored." }
        trace_id: { oneOf: [{ $ref: "#/components/schemas/TraceId" }, { type: "null" }] }
        span_id: { oneOf: [{ $ref: "#/components/schemas/SpanId" }, { type: "null" }] }
        user: { type: string }
        url: { type: string }
        browser: { type: string }
        version: { type: string }
        attributes: { $ref: "#/components/schemas/Attributes" }
        resource: { $ref: "#/components/schemas/Attributes" }
    SourceMap:
      type: object
      required: [id, file, release, debug_id, bytes, uploaded, expires]
      properties:
        id: { type: string }
        file: { type: string }
        release: { type: string }
        debug_id: { type: string }
        bytes: { type: integer }
        uploaded: { $ref: "#/components/schemas/Time" }
        expires: { $ref: "#/components/schemas/Time" }
    WrittenRule:
      type: object
      required: [on]
      properties:
        on: { enum: [spans, errors, new_error, regression] }
        filters: { type: array, items: { type: string } }
        measure: { enum: [count, errors, users, error_rate, p50, p95, p99] }
        above: { type: [number, string], description: "A count, a fraction, or a duration such as `300ms`." }
        below: { type: [number, string] }
        window: { type: string, description: "`5m` unless given." }
        for: { type: string, description: How long the limit must be passed before the rule fires. }
        by: { type: string }
        min_count: { type: integer }
        receiver: { type: string }
        labels: { type: object, additionalProperties: { type: string } }
    Rule:
      allOf: [{ $ref: "#/components/schemas/WrittenRule" }]
      type: object
      required: [name, created, muted_until]
      properties:
        name: { type: string }
        created: { $ref: "#/components/schemas/Time" }
        muted_until: { oneOf: [{ $ref: "#/components/schemas/Time" }, { type: "null" }] }
        trouble: { type: string, description: "Why it can't be evaluated." }
    Alert:
      type: object
      required: [rule, group, state, value, since, fired_at, summary, detail, path]
      properties:
        rule: { type: string }
        group: { type: string, description: "The value of `by`, or the fingerprint." }
        state: { enum: [pending, firing, resolved] }
        value: { type: number, description: "A duration is in nanoseconds." }
        since: { $ref: "#/components/schemas/Time" }
        fired_at: { oneOf: [{ $ref: "#/components/schemas/Time" }, { type: "null" }] }
        summary: { type: string }
        detail: { type: string }
        path: { type: string, description: "Of the page that shows it." }
    FileWarnings:
      type: array
      items:
        { type: object, required: [line, message], properties: { line: { type: integer }, message: { type: string } } }
    AuditEntry:
      type: object
      required: [time, who, action, target, detail]
      properties:
        time: { $ref: "#/components/schemas/Time" }
        who: { type: string }
        action: { type: string }
        target: { type: string }
        detail: { type: string }
    Pin:
      type: object
      required: [trace_id, start, duration_ns, span_count, root_service, root_name]
      properties:
        trace_id: { type: string }
        start: { $ref: "#/components/schemas/Time" }
        duration_ns: { type: integer }
        span_count: { type: integer }
        root_service: { type: string }
        root_name: { type: string }
    ActivityMeta:
      allOf: [{ $ref: "#/components/schemas/Meta" }]
      required: [synced_at]
      properties:
        synced_at: { oneOf: [{ $ref: "#/components/schemas/Time" }, { type: "null" }] }
        viewer: { type: string, description: "Whose view this is, unless it is of everything." }
    Chart:
      type: object
      required: [title, description, type, group_by, measure, periods, series, warnings]
      properties:
        warnings: { $ref: "#/components/schemas/FileWarnings" }
        title: { type: string }
        description: { type: string }
        type: { enum: [bar, line, stacked-bar] }
        group_by: { enum: [day, week, month, all] }
        measure: { enum: [count, deployment_frequency, lead_time_s, time_to_restore_s, change_failure_rate] }
        periods: { type: array, items: { $ref: "#/components/schemas/Date" } }
        series:
          type: array
          items:
            type: object
            required: [label, values]
            properties: { label: { type: string }, values: { type: array, items: { type: [number, "null"] } } }
    Paths:
      type: array
      items:
        type: object
        required: [id, path, name]
        properties: { id: { type: integer }, path: { type: string }, name: { type: string } }
    Token:
      type: object
      required: [id, tenant, scope, name, viewer, created, expires, last_used]
      properties:
        expires: { oneOf: [{ $ref: "#/components/schemas/Time" }, { type: "null" }] }
        last_used: { oneOf: [{ $ref: "#/components/schemas/Time" }, { type: "null" }] }
        id: { type: string }
        tenant: { type: string }
        scope: { enum: [browser, ingest, ci, read, member, admin] }
        name: { type: string }
        viewer: { type: [string, "null"] }
        created: { $ref: "#/components/schemas/Time" }
    Usage:
      type: object
      required: [bytes, limit_bytes]
      properties: { bytes: { type: integer }, limit_bytes: { type: integer } }
    Times:
      type: object
      required: [count, total_ns, p95_within_ns, max_ns]
      properties:
        count: { type: integer }
        total_ns: { type: integer }
        p95_within_ns: { type: integer }
        max_ns: { type: integer }
    Refusal:
      type: object
      required: [time, tenant, route, status, reason, fix, count]
      properties:
        time: { $ref: "#/components/schemas/Time" }
        tenant: { type: [string, "null"], description: Null when the request didn't show whose it was. }
        route: { type: string, description: The method and the path. Empty for what was not HTTP. }
        status: { type: integer, description: "HTTP's, which also stands for gRPC's." }
        reason: { type: string }
        fix: { type: string }
        count: { type: integer, description: Of equal refusals. The time is that of the latest. }
    Status:
      type: object
      required:
        [version, started, health, refusals, memory, bodies, queue, counters, commits, routes, store, store_failure]
      properties:
        version: { type: string }
        started: { $ref: "#/components/schemas/Time" }
        health:
          type: object
          required: [state, summary]
          properties:
            state: { enum: [healthy, warning, failing] }
            summary: { type: string, description: "The worst that is wrong, in one line." }
        refusals:
          type: array
          description: The latest telemetry that was refused, newest first. Empty for the metrics token.
          items: { $ref: "#/components/schemas/Refusal" }
        memory: { $ref: "#/components/schemas/Usage" }
        bodies: { $ref: "#/components/schemas/Usage" }
        queue: { $ref: "#/components/schemas/Usage" }
        counters:
          type: array
          items:
            type: object
            required: [metric, reason, explanation, count]
            properties:
              metric: { type: string }
              reason: { type: string }
              explanation: { type: string }
              count: { type: integer }
        commits: { $ref: "#/components/schemas/Times" }
        routes:
          type: array
          items:
            type: object
            required: [method, path, running, replies, times]
            properties:
              method: { type: string }
              path: { type: string }
              running: { type: integer }
              replies: { type: object, description: By status., additionalProperties: { type: integer } }
              times: { $ref: "#/components/schemas/Times" }
        store:
          type: [object, "null"]
          required: [retention_ns, disk_free_bytes, disk_size_bytes, tables, rollups, syncs, alert_troubles]
          properties:
            retention_ns: { type: integer }
            disk_free_bytes: { type: integer }
            disk_size_bytes: { type: integer }
            tables:
              type: array
              items:
                type: object
                required: [name, rows, parts, bytes]
                properties:
                  name: { type: string }
                  rows: { type: integer }
                  parts: { type: integer }
                  bytes: { type: integer }
            rollups:
              type: array
              items:
                type: object
                required: [name, table, bytes, days, uncovered_days]
                properties:
                  name: { type: string }
                  table: { type: string }
                  bytes: { type: integer }
                  days: { type: integer }
                  uncovered_days: { type: integer }
            alert_troubles:
              type: array
              description: Rules that can't be evaluated, and receivers that keep failing.
              items:
                type: object
                required: [reason]
                properties:
                  tenant: { type: string }
                  rule: { type: string }
                  receiver: { type: string }
                  waiting: { type: integer }
                  reason: { type: string }
            syncs:
              type: array
              items:
                type: object
                required: [tenant, delay_ns, pending]
                properties:
                  tenant: { type: string }
                  delay_ns: { type: [integer, "null"] }
                  pending: { type: integer }
        store_failure: { type: [string, "null"], description: Why `store` is null. }
    JaegerReply:
      type: object
      required: [total, limit, offset, errors]
      properties:
        total: { type: integer }
        limit: { type: integer }
        offset: { type: integer }
        errors:
          type: [array, "null"]
          items: { type: object, required: [code, msg], properties: { code: { type: integer }, msg: { type: string } } }
    JaegerTags:
      type: array
      items:
        type: object
        required: [key, type, value]
        properties:
          key: { type: string }
          type: { enum: [string, bool, int64, float64, binary] }
          value: { type: [string, number, boolean] }
    JaegerTrace:
      type: object
      required: [traceID, spans, processes, warnings]
      properties:
        traceID: { $ref: "#/components/schemas/TraceId" }
        spans:
          type: array
          items:
            type: object
            required:
              [traceID, spanID, flags, operationName, references, startTime, duration, tags, logs, processID, warnings]
            properties:
              traceID: { $ref: "#/components/schemas/TraceId" }
              spanID: { $ref: "#/components/schemas/SpanId" }
              flags: { type: integer }
              operationName: { type: string }
              references:
                type: array
                items:
                  type: object
                  required: [refType, traceID, spanID]
                  properties:
                    refType: { enum: [CHILD_OF, FOLLOWS_FROM] }
                    traceID: { $ref: "#/components/schemas/TraceId" }
                    spanID: { $ref: "#/components/schemas/SpanId" }
              startTime: { type: integer, description: In Unix microseconds. }
              duration: { type: integer, description: In microseconds. }
              tags: { $ref: "#/components/schemas/JaegerTags" }
              logs:
                type: array
                items:
                  type: object
                  required: [timestamp, fields]
                  properties: { timestamp: { type: integer }, fields: { $ref: "#/components/schemas/JaegerTags" } }
              processID: { type: string }
              warnings: { type: "null" }
        processes:
          type: object
          additionalProperties:
            type: object
            required: [serviceName, tags]
            properties: { serviceName: { type: string }, tags: { $ref: "#/components/schemas/JaegerTags" } }
        warnings: { type: [array, "null"], items: { type: string } }
    JaegerOperations:
      type: array
      items:
        type: object
        required: [name, spanKind]
        properties: { name: { type: string }, spanKind: { enum: [internal, server, client, producer, consumer] } }
