property: Timesheets are summed alike
defaults:
  stdin: |
    # Spring
    2024-03-04 1:30 website new front page
    2024-03-05 0:40 support
    2024-03-05 2:05 billing
    2024-04-02 3:00 website
    2024-04-03 -0:20 website booked twice
cases:
  - name: sums

  - name: sums-one-month
    argv: [--month, 2024-03]

  - name: rounds
    argv: [--round, 30]

  - name: lists-the-longest
    argv: [--top, 2]

  - name: refuses-a-bad-line
    stdin: "2024-03-04 soon website\n"
    expect: { exit_code: 1 }

  - name: helps
    argv: [--help]
