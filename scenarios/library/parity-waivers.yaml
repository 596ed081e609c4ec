# Written by `parity accept`. A waiver covers only the differences whose digests it lists.
version: 2
waivers:
  - title: the candidate adds a field at `$.error` on stdout
    cause: 3f834647
    reason: PEP 440 has no comma at the end of a list
    class: intended
    examples:
      - in: versions/fits[1.0, >=1.0,], stdout, $.error
        candidate: '"invalid"'
    differences:
      versions/fits[1.0, >=1.0,]: input=1f1aa669235cd060 c6b4bb655bf312acfa0650e62f9fee35
  - title: the candidate leaves out a field at `$.normal` on stdout
    cause: 5b43dd10
    reason: PEP 440 has no comma at the end of a list
    class: intended
    examples:
      - in: versions/fits[1.0, >=1.0,], stdout, $.normal
        legacy: '"1.0"'
    differences:
      versions/fits[1.0, >=1.0,]: input=1f1aa669235cd060 54997b139c053f65039f68c33dacfaf2
  - title: the candidate leaves out a field at `$.fits` on stdout
    cause: 6b8e6beb
    reason: PEP 440 has no comma at the end of a list
    class: intended
    examples:
      - in: versions/fits[1.0, >=1.0,], stdout, $.fits
        legacy: 'true'
    differences:
      versions/fits[1.0, >=1.0,]: input=1f1aa669235cd060 64f442f577055ace60510b4022b95a23
  - title: the candidate adds a field at `$.error` on stdout
    cause: 3f834647
    reason: The port holds each number in 64 bits
    class: to-do
    examples:
      - in: versions/fits[20240101120000123456789, >1.0], stdout, $.error
        candidate: '"invalid"'
    differences:
      versions/fits[20240101120000123456789, >1.0]: input=23a1bc510e2d78f1 c6b4bb655bf312acfa0650e62f9fee35
  - title: the candidate leaves out a field at `$.normal` on stdout
    cause: 5b43dd10
    reason: The port holds each number in 64 bits
    class: to-do
    examples:
      - in: versions/fits[20240101120000123456789, >1.0], stdout, $.normal
        legacy: '"20240101120000123456789"'
    differences:
      versions/fits[20240101120000123456789, >1.0]: input=23a1bc510e2d78f1 c6b95583d37d92b5ac178891e483d88c
  - title: the candidate leaves out a field at `$.fits` on stdout
    cause: 6b8e6beb
    reason: The port holds each number in 64 bits
    class: to-do
    examples:
      - in: versions/fits[20240101120000123456789, >1.0], stdout, $.fits
        legacy: 'true'
    differences:
      versions/fits[20240101120000123456789, >1.0]: input=23a1bc510e2d78f1 64f442f577055ace60510b4022b95a23
