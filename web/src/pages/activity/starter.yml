.issues: &issues
  issuable_type: issue
  issuable_state: all
  group_by: month

.merged: &merged
  issuable_type: merge_request
  issuable_state: merged

issues:
  title: Issues
  charts:
    - title: Issues opened each month
      type: stacked-bar
      query:
        data_source: issuables
        params:
          <<: *issues
          collection_labels: [bug, feature]
    - title: Issues closed each month
      type: stacked-bar
      query:
        data_source: issuables
        params:
          <<: *issues
          issuable_state: closed
          collection_labels: [bug, feature]
    - title: Bugs reported each week
      type: line
      query:
        data_source: issuables
        params:
          <<: *issues
          filter_labels: [bug]
          group_by: week
          period_limit: 26
    - title: Open bugs by severity
      type: bar
      query:
        data_source: issuables
        params:
          issuable_type: issue
          filter_labels: [bug]
          collection_labels: ["severity::1", "severity::2", "severity::3", "severity::4"]

delivery:
  title: Delivery
  charts:
    - title: Merge requests merged each week
      type: bar
      query:
        data_source: issuables
        params:
          <<: *merged
          group_by: week
          period_limit: 26
    - title: Merge requests merged each month
      type: stacked-bar
      query:
        data_source: issuables
        params:
          <<: *merged
          group_by: month
          collection_labels: [bug, feature]
    - title: Deployments a day
      type: bar
      query:
        data_source: dora
        params: { metric: deployment_frequency, group_by: month, period_limit: 12 }
    - title: Lead time for changes
      type: line
      query:
        data_source: dora
        params: { metric: lead_time_for_changes, group_by: month, period_limit: 12 }
