version: 1

legacy: { command: perl ./legacy/hours.pl }
candidate: { command: python3 ./candidate/hours.py }

layers:
  - name: parity
    property: The Python program sums a timesheet as the Perl one does
    scenarios: scenarios/
