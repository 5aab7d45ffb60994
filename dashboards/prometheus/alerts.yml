# Example alerts for `finrag annotate --watch --metrics PORT`. Fit the thresholds to your traffic.
groups:
  - name: finrag
    rules:
      - record: finrag:answers:increase1h
        expr: sum by (project, label) (increase(finrag_answers_total{annotation="overall"}[1h]))

      - alert: FinragHallucinations
        expr: |
          sum by (project) (finrag:answers:increase1h{label="hallucinated"})
            / (sum by (project) (increase(finrag_verdicts_total{annotation="overall"}[1h])) >= 20) > 0.05
        for: 10m
        annotations:
          summary: "{{ $value | humanizePercentage }} of the checked answers in {{ $labels.project }} have a faulty figure or statement."

      - alert: FinragCannotJudge
        expr: |
          sum by (project) (finrag:answers:increase1h{label=~"unverified|not_evaluable"})
            / (sum by (project) (finrag:answers:increase1h) >= 20) > 0.5
        for: 30m
        annotations:
          summary: "Most answers in {{ $labels.project }} cannot be checked, so faults may go unseen."

      - alert: FinragEvaluatorErrors
        expr: increase(finrag_traces_total{status="errors"}[30m]) > 0
        annotations:
          summary: "An evaluator fails on traces of {{ $labels.project }}; see the job's log."

      - alert: FinragBehind
        expr: time() - finrag_last_pass_timestamp_seconds > 900
        for: 15m
        annotations:
          summary: "finrag has not caught up with {{ $labels.project }}; Phoenix may be down."

      - alert: FinragDown
        expr: absent(finrag_last_pass_timestamp_seconds)
        for: 10m
        annotations:
          summary: "finrag annotate --watch is not running."
