cases:
  - name: sums-a-file
    argv: [--by, category, --sum, amount, expenses.csv]
    files:
      expenses.csv: |
        date,payee,category,amount
        2024-03-01,Corner Shop,food,12.50
        2024-03-02,"Smith, Jones and Co",rent,800
        2024-03-05,Bakery,food,3.20

  - name: counts-its-input
    argv: [--by, city, --delimiter, ";", --total]
    stdin: |
      name;city
      Ada;London
      Grace;New York
      Alan;London
