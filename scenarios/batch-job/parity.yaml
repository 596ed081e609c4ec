version: 1

legacy:
  command: ./legacy/post.sh

candidate:
  command: python3 ./candidate/post.py

layers:
  - name: parity
    property: The job in Python leaves the same ledger, export and bank file as the shell script
    scenarios: scenarios/
