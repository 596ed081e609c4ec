# Written by `parity freeze`. The seal at the end shows any other change.
version: 1
case: waived/unlisted-files
from: legacy
command:
- ./legacy
fingerprint: 3aa39bf7ab89de85e57912832c0318ca
origin: 50ee5814096f9df869b5d8de07aa23c4
runs:
- ended: '0'
files:
- path: '1'
  content: |
    old
- path: '10'
  content: |
    old
- path: '100'
  content: |
    old
- path: '101'
  content: |
    old
- path: '102'
  content: |
    old
- path: '103'
  content: |
    old
- path: '104'
  content: |
    old
- path: '105'
  content: |
    old
- path: '106'
  content: |
    old
- path: '107'
  content: |
    old
- path: '108'
  content: |
    old
- path: '109'
  content: |
    old
- path: '11'
  content: |
    old
- path: '110'
  content: |
    old
- path: '12'
  content: |
    old
- path: '13'
  content: |
    old
- path: '14'
  content: |
    old
- path: '15'
  content: |
    old
- path: '16'
  content: |
    old
- path: '17'
  content: |
    old
- path: '18'
  content: |
    old
- path: '19'
  content: |
    old
- path: '2'
  content: |
    old
- path: '20'
  content: |
    old
- path: '21'
  content: |
    old
- path: '22'
  content: |
    old
- path: '23'
  content: |
    old
- path: '24'
  content: |
    old
- path: '25'
  content: |
    old
- path: '26'
  content: |
    old
- path: '27'
  content: |
    old
- path: '28'
  content: |
    old
- path: '29'
  content: |
    old
- path: '3'
  content: |
    old
- path: '30'
  content: |
    old
- path: '31'
  content: |
    old
- path: '32'
  content: |
    old
- path: '33'
  content: |
    old
- path: '34'
  content: |
    old
- path: '35'
  content: |
    old
- path: '36'
  content: |
    old
- path: '37'
  content: |
    old
- path: '38'
  content: |
    old
- path: '39'
  content: |
    old
- path: '4'
  content: |
    old
- path: '40'
  content: |
    old
- path: '41'
  content: |
    old
- path: '42'
  content: |
    old
- path: '43'
  content: |
    old
- path: '44'
  content: |
    old
- path: '45'
  content: |
    old
- path: '46'
  content: |
    old
- path: '47'
  content: |
    old
- path: '48'
  content: |
    old
- path: '49'
  content: |
    old
- path: '5'
  content: |
    old
- path: '50'
  content: |
    old
- path: '51'
  content: |
    old
- path: '52'
  content: |
    old
- path: '53'
  content: |
    old
- path: '54'
  content: |
    old
- path: '55'
  content: |
    old
- path: '56'
  content: |
    old
- path: '57'
  content: |
    old
- path: '58'
  content: |
    old
- path: '59'
  content: |
    old
- path: '6'
  content: |
    old
- path: '60'
  content: |
    old
- path: '61'
  content: |
    old
- path: '62'
  content: |
    old
- path: '63'
  content: |
    old
- path: '64'
  content: |
    old
- path: '65'
  content: |
    old
- path: '66'
  content: |
    old
- path: '67'
  content: |
    old
- path: '68'
  content: |
    old
- path: '69'
  content: |
    old
- path: '7'
  content: |
    old
- path: '70'
  content: |
    old
- path: '71'
  content: |
    old
- path: '72'
  content: |
    old
- path: '73'
  content: |
    old
- path: '74'
  content: |
    old
- path: '75'
  content: |
    old
- path: '76'
  content: |
    old
- path: '77'
  content: |
    old
- path: '78'
  content: |
    old
- path: '79'
  content: |
    old
- path: '8'
  content: |
    old
- path: '80'
  content: |
    old
- path: '81'
  content: |
    old
- path: '82'
  content: |
    old
- path: '83'
  content: |
    old
- path: '84'
  content: |
    old
- path: '85'
  content: |
    old
- path: '86'
  content: |
    old
- path: '87'
  content: |
    old
- path: '88'
  content: |
    old
- path: '89'
  content: |
    old
- path: '9'
  content: |
    old
- path: '90'
  content: |
    old
- path: '91'
  content: |
    old
- path: '92'
  content: |
    old
- path: '93'
  content: |
    old
- path: '94'
  content: |
    old
- path: '95'
  content: |
    old
- path: '96'
  content: |
    old
- path: '97'
  content: |
    old
- path: '98'
  content: |
    old
- path: '99'
  content: |
    old
seal: sha256-bc3edb3f9ea485004154c843de3d74d5c58606f46926b4fdcc5144b166618d39
