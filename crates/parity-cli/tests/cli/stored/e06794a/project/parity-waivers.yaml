# Written by `parity accept`. A waiver covers only the difference that has its digest.
version: 1
waivers:
  - case: waived/unlisted
    target: stdout
    legacy: 2\n
    candidate: 2!\n
    digest: 096015855768e131d551e7b37ce40523
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 4\n
    candidate: 4!\n
    digest: 8b78ab90b578f5a5aa562c7ebe1b911f
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 6\n
    candidate: 6!\n
    digest: b2ad644f7e406cc73eaaad12ffa56940
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 8\n
    candidate: 8!\n
    digest: 92f9cf7b0d2c5334c703918fa64b0970
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 10\n
    candidate: 10!\n
    digest: 679ec934ec321693ecc0c79582ffa078
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 12\n
    candidate: 12!\n
    digest: 9d4346579763a5ecee93ab50642430f2
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 14\n
    candidate: 14!\n
    digest: 14bb0db0c0da415a2182658b9bdc91b8
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 16\n
    candidate: 16!\n
    digest: ffd1071448017d0079c7a2f8d77bcd89
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 18\n
    candidate: 18!\n
    digest: 821ab3bc771d0f06dab572781dca5099
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 20\n
    candidate: 20!\n
    digest: dbd6f84ff3a0721075a442aa4edef128
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 22\n
    candidate: 22!\n
    digest: c5067eff197790778502b3dc7a1f69cc
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 24\n
    candidate: 24!\n
    digest: 603e313033e0fe43728d13668e051ac3
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 26\n
    candidate: 26!\n
    digest: f903a35677314949987669e566fbeb90
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 28\n
    candidate: 28!\n
    digest: 1c54d82c60560a9421d34a8da3121736
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 30\n
    candidate: 30!\n
    digest: e53552884d589333535b16ef9f0dd4d1
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 32\n
    candidate: 32!\n
    digest: 9990ef3f6f3064ca65f94e640af1ca39
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 34\n
    candidate: 34!\n
    digest: a7993824397180ef653d0fdb0fce3f3f
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 36\n
    candidate: 36!\n
    digest: 7720c4ad0dc1c442dcf18c3d3e60db65
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 38\n
    candidate: 38!\n
    digest: 62fe26fc40e8316cf0aa589684d2572a
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 40\n
    candidate: 40!\n
    digest: 5463434af336c98ccd4500d7b556976b
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 42\n
    candidate: 42!\n
    digest: fcd043100318c9d19b19c65be04841fd
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 44\n
    candidate: 44!\n
    digest: cf176c55108f6065cccbb32062a8faf1
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 46\n
    candidate: 46!\n
    digest: 726b25035f7aa5f9f0deac70298f1303
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 48\n
    candidate: 48!\n
    digest: b7f2172165a9d4476d5d3b3199a1e0aa
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 50\n
    candidate: 50!\n
    digest: f2d21cdec33471a18d2cfc46cca31e95
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 52\n
    candidate: 52!\n
    digest: 0cef229224c57dadb0527dff6b4ee635
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 54\n
    candidate: 54!\n
    digest: ef2344383f4c080da004d6fc309629b6
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 56\n
    candidate: 56!\n
    digest: 7ff3b779042ee52e06b798d22d17b456
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 58\n
    candidate: 58!\n
    digest: 3b17592497973092f6d84442cb32faef
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 60\n
    candidate: 60!\n
    digest: 4ef771862f0cf181ca6a136dab283ef0
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 62\n
    candidate: 62!\n
    digest: f65b577aa2d01b042610524199bc0158
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 64\n
    candidate: 64!\n
    digest: a16d4500b270a0b86e12ffea36900dec
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 66\n
    candidate: 66!\n
    digest: df0aaec8fafb7b19dd5127da61207cb9
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 68\n
    candidate: 68!\n
    digest: dc94e30fa433c5d600252d879f53df68
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 70\n
    candidate: 70!\n
    digest: ab88314149223e684f964e1c35d3cee2
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 72\n
    candidate: 72!\n
    digest: a8bf7f0d59408352089234e242a925a8
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 74\n
    candidate: 74!\n
    digest: bbc006c403d46efdfdaf64edf4ed6144
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 76\n
    candidate: 76!\n
    digest: 1dc6151d9e3784db8f643e133636768a
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 78\n
    candidate: 78!\n
    digest: ccbe7f41accb7f294f8ee7089cc8451e
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 80\n
    candidate: 80!\n
    digest: c38c98ea69fbc991a62fcfea61afb937
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 82\n
    candidate: 82!\n
    digest: 0a61fa37d11b376c80387d2251bdedc7
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 84\n
    candidate: 84!\n
    digest: 7a7f312c4d9e7070857b70ad0a0a2b64
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 86\n
    candidate: 86!\n
    digest: 8833c5032f3965cfc45123d3b396fb4a
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 88\n
    candidate: 88!\n
    digest: 458dccdcca47152bae547e1b34880d2b
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 90\n
    candidate: 90!\n
    digest: 2a81eec530c8352ec5460c582f585e6b
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 92\n
    candidate: 92!\n
    digest: db49efb381ffc1b58b0694b9238866da
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 94\n
    candidate: 94!\n
    digest: cf4e7e49c4902c22579ba1e865f667ea
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 96\n
    candidate: 96!\n
    digest: ca2ccb1ba079f5bd6aee2a992ede2ae2
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 98\n
    candidate: 98!\n
    digest: 05e06b38118fe3b8ea81efce37b13ef9
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 100\n
    candidate: 100!\n
    digest: 6b362a756538c1321456d4adeb0468da
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 102\n
    candidate: 102!\n
    digest: 876f388124875bbbcb24d369b2f76db4
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 104\n
    candidate: 104!\n
    digest: f8932fa0b9ddb34b93271aee084bbce3
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 106\n
    candidate: 106!\n
    digest: a86d034f1c5ab1c185d11d8e6d0ec1c2
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 108\n
    candidate: 108!\n
    digest: db4eecf34f94c1b6c322bda5fd4c7d11
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 110\n
    candidate: 110!\n
    digest: d20ce4449e037269db9778900f432fa3
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 112\n
    candidate: 112!\n
    digest: 32442848ee48391391c1ed6faa000372
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 114\n
    candidate: 114!\n
    digest: 9f211a0c22f8abaa2513184a5e821e98
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 116\n
    candidate: 116!\n
    digest: 20b7d6678547f0223cbbc6b50389cc9f
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 118\n
    candidate: 118!\n
    digest: 83c5f82c268e21e9c2cbaf3e372755fd
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 120\n
    candidate: 120!\n
    digest: aaa4b45bea687ae9bfc3455236ebefa2
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 122\n
    candidate: 122!\n
    digest: 6c91c6b8aa609885c7ea67db29d18f94
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 124\n
    candidate: 124!\n
    digest: 589597d5b7e032b240b11ee366d8d54e
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 126\n
    candidate: 126!\n
    digest: 3bb0d7149e2aa1bab859d3e90146d367
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 128\n
    candidate: 128!\n
    digest: 68beaf72c334bd9789eff6ea3d8c8771
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 130\n
    candidate: 130!\n
    digest: 516a8ddec3da3ef6f7544ad6e1d26aa7
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 132\n
    candidate: 132!\n
    digest: d565d7080c144598dfb452614cea08b4
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 134\n
    candidate: 134!\n
    digest: 05658687822766c6232fa128f8bdab83
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 136\n
    candidate: 136!\n
    digest: 1ccdcca6e655864310783c1685a024f8
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 138\n
    candidate: 138!\n
    digest: 7f83544bf480038a0aa0834c133787b9
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 140\n
    candidate: 140!\n
    digest: da469e32db55ddd16c566374dcb6ca3b
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 142\n
    candidate: 142!\n
    digest: fc5520ec0f1a5b0a804253100cdfc22e
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 144\n
    candidate: 144!\n
    digest: 6ce2d0540fd9d7ab10cca60a8f7de4d7
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 146\n
    candidate: 146!\n
    digest: 77f3a41df0b5621d93dc7dfb468717c1
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 148\n
    candidate: 148!\n
    digest: 2a0b2497e3a3547ace69570b74dde17a
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 150\n
    candidate: 150!\n
    digest: 71fd318fcee775d0d43beb20864055d4
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 152\n
    candidate: 152!\n
    digest: 5a3a445842877368411f11be4f07b079
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 154\n
    candidate: 154!\n
    digest: 82d54ce656a92004d0de5044e83f2320
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 156\n
    candidate: 156!\n
    digest: 97a5d271d9c54e63b3ad7fa8ac7aa692
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 158\n
    candidate: 158!\n
    digest: 303cf1f3bae32101ecc4324b831f16b7
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 160\n
    candidate: 160!\n
    digest: eadc3f68a6d9db9b64169d71db6c7a4b
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 162\n
    candidate: 162!\n
    digest: 4e0ed08238bf113eee6994133b398f5d
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 164\n
    candidate: 164!\n
    digest: be3e30e49df9fb096b74713265aafe27
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 166\n
    candidate: 166!\n
    digest: 615b5f498d49a50412db6d7d1fb7beca
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 168\n
    candidate: 168!\n
    digest: 791fa812d4c62394bb3f7f7480b22de1
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 170\n
    candidate: 170!\n
    digest: 62ccea4cb0963b05491c980fdfa1d299
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 172\n
    candidate: 172!\n
    digest: 421ea190b8f422bd6f12941a115e064c
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 174\n
    candidate: 174!\n
    digest: 05341341b9567c98066c00ae7937810f
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 176\n
    candidate: 176!\n
    digest: b8dd910b149137014b986c939dfdac10
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 178\n
    candidate: 178!\n
    digest: c758d760f0de7f5f2ff0b85d699ab184
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 180\n
    candidate: 180!\n
    digest: 10fd22facae052736ec44aacaad746b1
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 182\n
    candidate: 182!\n
    digest: 54409ec6acdc1f0fc94d1b00a80e02c2
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 184\n
    candidate: 184!\n
    digest: a41ae2681beb21ffed4787bf0f7fd83e
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 186\n
    candidate: 186!\n
    digest: 6e0522e3a8fc5327ac645c7c3a5f4ef1
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 188\n
    candidate: 188!\n
    digest: 524d16e8acc634d322fbcfa0ace636ae
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 190\n
    candidate: 190!\n
    digest: 9db9552d7b08a52f4dcb5557cf98c8da
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 192\n
    candidate: 192!\n
    digest: 2e21602ce2ad063d135047158467eabc
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 194\n
    candidate: 194!\n
    digest: a378d3d2baf8bd8033af3a3aa99b95fd
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 196\n
    candidate: 196!\n
    digest: 3bb8079d64b79a0ca98878ee1e915f2c
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 198\n
    candidate: 198!\n
    digest: 372f3295eb0993ed3687f4a1258fbf8b
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: stdout
    legacy: 200\n
    candidate: 200!\n
    digest: 4fdeacf049b0ac0e69358a9d617aa6f9
    reason: Stored
    class: to-do
  - case: waived/unlisted
    target: (the differences that are not listed)
    digest: a622d6037659fb6b2dd5de1237d65166
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[1].n
    legacy: '2'
    candidate: '2.5'
    digest: dbf692a010d55f9bf2f31b10054a48d2
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[3].n
    legacy: '4'
    candidate: '4.5'
    digest: 9d363b4136c5016d7c6c439d5c4020d6
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[5].n
    legacy: '6'
    candidate: '6.5'
    digest: ba757dfa799f0111ac29029bf82f2a66
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[7].n
    legacy: '8'
    candidate: '8.5'
    digest: 270fa27ef24f6a0974fad1032961ed79
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[9].n
    legacy: '10'
    candidate: '10.5'
    digest: 819661643b2142f3899b1c747680f3d8
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[11].n
    legacy: '12'
    candidate: '12.5'
    digest: b0def673f533400fc960f9bdd6be5f91
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[13].n
    legacy: '14'
    candidate: '14.5'
    digest: 66ae10080809c82764d4bd4bb6c2dd06
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[15].n
    legacy: '16'
    candidate: '16.5'
    digest: e5eb34462162f229a48d44564977924c
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[17].n
    legacy: '18'
    candidate: '18.5'
    digest: ca6b9982027bcffdf1cf1924f3e7ec9f
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[19].n
    legacy: '20'
    candidate: '20.5'
    digest: 81100aa1d9643b3111691a2bcc05cf81
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[21].n
    legacy: '22'
    candidate: '22.5'
    digest: 2c747f4e69e2432c0c7576ab66149c1f
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[23].n
    legacy: '24'
    candidate: '24.5'
    digest: 919ae75bdc20bd3a0c74df0119ee77f3
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[25].n
    legacy: '26'
    candidate: '26.5'
    digest: 40331d2feaa3a44bcb13ba1c2e0dc6c7
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[27].n
    legacy: '28'
    candidate: '28.5'
    digest: 461e56e9129f4d8072dd338269ff3243
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[29].n
    legacy: '30'
    candidate: '30.5'
    digest: 6aaad906c8005e6667d2cbd3f1c8b944
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[31].n
    legacy: '32'
    candidate: '32.5'
    digest: a18306abc085e623cc7dee0d99c0cfa5
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[33].n
    legacy: '34'
    candidate: '34.5'
    digest: 3ddb0bcac197aad52f9f296d7884b3f9
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[35].n
    legacy: '36'
    candidate: '36.5'
    digest: 8faeafc83918b998f2313437ea5c3682
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[37].n
    legacy: '38'
    candidate: '38.5'
    digest: 486477662b9c681ccfe742c7cef933d1
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[39].n
    legacy: '40'
    candidate: '40.5'
    digest: e4ef41119a926fcf07c81d1341aa4280
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[41].n
    legacy: '42'
    candidate: '42.5'
    digest: 863a0ac8cfb7f449c0eab09d2020ba78
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[43].n
    legacy: '44'
    candidate: '44.5'
    digest: edf17239f73db49faacf46e62d62ca95
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[45].n
    legacy: '46'
    candidate: '46.5'
    digest: a77ec1fcba1f0f8e77babdbc349d1f3e
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[47].n
    legacy: '48'
    candidate: '48.5'
    digest: 633a02de5e07567e5ef28d3a79cc2994
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[49].n
    legacy: '50'
    candidate: '50.5'
    digest: 96d561a6ab0075940b17b06b5a7d27f8
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[51].n
    legacy: '52'
    candidate: '52.5'
    digest: 1dea480c405972ab8a96f91d1e9d2fd1
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[53].n
    legacy: '54'
    candidate: '54.5'
    digest: 0c2f73aec3a1b2ee054b9adaa1953424
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[55].n
    legacy: '56'
    candidate: '56.5'
    digest: bf55909d9a2b0f5f8714dd75e391b2e7
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[57].n
    legacy: '58'
    candidate: '58.5'
    digest: 22ffbd49b70d0ea6b994e4a81de8078c
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[59].n
    legacy: '60'
    candidate: '60.5'
    digest: afaaf8e0bde89d1763ae46a305f34493
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[61].n
    legacy: '62'
    candidate: '62.5'
    digest: 00e975884236c6283148d87f3c77f555
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[63].n
    legacy: '64'
    candidate: '64.5'
    digest: c4d00fb5a11ab4b620915189f776225d
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[65].n
    legacy: '66'
    candidate: '66.5'
    digest: 936a798323de0528b4d6f00efc73e6c0
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[67].n
    legacy: '68'
    candidate: '68.5'
    digest: 037c73ab6939cf98a03a6ae6446b4e76
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[69].n
    legacy: '70'
    candidate: '70.5'
    digest: 468bfa91d0eb536bc5a4279bfe1985bf
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[71].n
    legacy: '72'
    candidate: '72.5'
    digest: 8ed3d562419fdc6904aea799cd8b3278
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[73].n
    legacy: '74'
    candidate: '74.5'
    digest: 1f9b93e924d9005483bcb9daf626dfe8
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[75].n
    legacy: '76'
    candidate: '76.5'
    digest: 00b66cca01d46ce75aaece6e86b1278c
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[77].n
    legacy: '78'
    candidate: '78.5'
    digest: b5c84e6495c5cc0110c0351fde341d7b
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[79].n
    legacy: '80'
    candidate: '80.5'
    digest: f55b177cb2dba9b9598ccdb971395988
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[81].n
    legacy: '82'
    candidate: '82.5'
    digest: 6bd79ef7cb4335ec5ed6d86602feae4b
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[83].n
    legacy: '84'
    candidate: '84.5'
    digest: b6ddc973e7ef5a5eae9a3f03caade01e
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[85].n
    legacy: '86'
    candidate: '86.5'
    digest: de066711a6b5fa45a4a5c9fdf7c4b51e
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[87].n
    legacy: '88'
    candidate: '88.5'
    digest: 5390e5297c6349959faf9fb5418f5b33
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[89].n
    legacy: '90'
    candidate: '90.5'
    digest: 6de5a11154d2a97281d6359188e1b0b5
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[91].n
    legacy: '92'
    candidate: '92.5'
    digest: 71d31b8a0a915e7298a8583532506ddc
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[93].n
    legacy: '94'
    candidate: '94.5'
    digest: 82e0e0e68747c5949646503946e2eac0
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[95].n
    legacy: '96'
    candidate: '96.5'
    digest: 017225389a705b546693eb91f2bd774b
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[97].n
    legacy: '98'
    candidate: '98.5'
    digest: ddcd378dd739af17d0cf9825e2f81309
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[99].n
    legacy: '100'
    candidate: '100.5'
    digest: a5167ac9883e7ea6bbf8f73377c23bbf
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[101].n
    legacy: '102'
    candidate: '102.5'
    digest: c4244f48c10950fe8ed08fcbe822443c
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[103].n
    legacy: '104'
    candidate: '104.5'
    digest: 9676cf7b19952a365eb1bbe8a215c9e8
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[105].n
    legacy: '106'
    candidate: '106.5'
    digest: 49dfc8b08028d66d6a7d065f3c9ca162
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[107].n
    legacy: '108'
    candidate: '108.5'
    digest: c99ef8f774206cfa9a2c9ab49c22df96
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[109].n
    legacy: '110'
    candidate: '110.5'
    digest: 17f5d21f96608cde8ebc63beeab5e37a
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[111].n
    legacy: '112'
    candidate: '112.5'
    digest: c48bc53db4bea9df0be55021c3276d5f
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[113].n
    legacy: '114'
    candidate: '114.5'
    digest: 4bbe8f82e751e9b3b5acd1ee4ec8c059
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[115].n
    legacy: '116'
    candidate: '116.5'
    digest: 80ee146240e4da6f74815fa8d628d5c5
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[117].n
    legacy: '118'
    candidate: '118.5'
    digest: 5c415456ac86c26c5d50c0e9c2b34e09
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[119].n
    legacy: '120'
    candidate: '120.5'
    digest: 80f615731d9ae72f5d3a6a0793092f81
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[121].n
    legacy: '122'
    candidate: '122.5'
    digest: 2f7d9ca8ee46048e0f1f82a2f5052ff9
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[123].n
    legacy: '124'
    candidate: '124.5'
    digest: 4727d15f024763a9d4e8eb8aef03bfe5
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[125].n
    legacy: '126'
    candidate: '126.5'
    digest: 58a4d3a7621ee68134d698b09695719e
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[127].n
    legacy: '128'
    candidate: '128.5'
    digest: f5ae1a8121a9f88030dd50355cd14765
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[129].n
    legacy: '130'
    candidate: '130.5'
    digest: f4cd8d0a7a0103c9379291399c1a3c45
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[131].n
    legacy: '132'
    candidate: '132.5'
    digest: 8a1272e2092fa94cd22cb4d4ccd28ee2
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[133].n
    legacy: '134'
    candidate: '134.5'
    digest: bf8b90810bc75621924971e89ecd8c6f
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[135].n
    legacy: '136'
    candidate: '136.5'
    digest: dd88020be6a0f270be4f2cb2f5b73a87
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[137].n
    legacy: '138'
    candidate: '138.5'
    digest: 4a9785179c3592059d73fee206088b96
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[139].n
    legacy: '140'
    candidate: '140.5'
    digest: f4deeaef1a94d08ba6726465fdf959ab
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[141].n
    legacy: '142'
    candidate: '142.5'
    digest: c9802056147e89f96bd49b97da92ac76
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[143].n
    legacy: '144'
    candidate: '144.5'
    digest: 59abf03560a55a908a232e699975d3d5
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[145].n
    legacy: '146'
    candidate: '146.5'
    digest: e077d3788e1052e7fd417b9da6e0d208
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[147].n
    legacy: '148'
    candidate: '148.5'
    digest: dd79d325065e6811fc53b4cd3a80b0c3
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[149].n
    legacy: '150'
    candidate: '150.5'
    digest: 43d4ac3f65879eb2fbc7c1736f70e6e7
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[151].n
    legacy: '152'
    candidate: '152.5'
    digest: ce1a58637488a886e860f4a861bb3817
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[153].n
    legacy: '154'
    candidate: '154.5'
    digest: 0c38cf81c9c0e17811c97bb2f173bb10
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[155].n
    legacy: '156'
    candidate: '156.5'
    digest: 817ecd0099f7e38c3977f030d43e64df
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[157].n
    legacy: '158'
    candidate: '158.5'
    digest: 0f5a0c60e2ce3364c52abf8d605f419b
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[159].n
    legacy: '160'
    candidate: '160.5'
    digest: 930aae1cef1f3310c4581cff4e7f64d3
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[161].n
    legacy: '162'
    candidate: '162.5'
    digest: f567c4ae462ee0847b26fe0fb20cff77
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[163].n
    legacy: '164'
    candidate: '164.5'
    digest: 1f498fd008a7225b155747f2740d1fdc
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[165].n
    legacy: '166'
    candidate: '166.5'
    digest: cbbf43ab184b1b551d26a218bd06b000
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[167].n
    legacy: '168'
    candidate: '168.5'
    digest: e6c974e0a1603700df0795dd51ef037f
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[169].n
    legacy: '170'
    candidate: '170.5'
    digest: 5cb14c65043d2394bef1050a6428ab63
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[171].n
    legacy: '172'
    candidate: '172.5'
    digest: 270351785180313b547a204366c318b1
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[173].n
    legacy: '174'
    candidate: '174.5'
    digest: aa5ed4b849754bcc38e096336ee300f5
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[175].n
    legacy: '176'
    candidate: '176.5'
    digest: 2bab89fc59847bdf18f2b14ceba0b077
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[177].n
    legacy: '178'
    candidate: '178.5'
    digest: a8bcba9adc4cd2ee5d049e71e994daca
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[179].n
    legacy: '180'
    candidate: '180.5'
    digest: 263dcb1ad145505d2eeb1558585b6ffb
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[181].n
    legacy: '182'
    candidate: '182.5'
    digest: e8399f3da4fe0618de2b9a58249abe4b
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[183].n
    legacy: '184'
    candidate: '184.5'
    digest: 00b757e71648be4a30bfbde66cd84e24
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[185].n
    legacy: '186'
    candidate: '186.5'
    digest: ae7b328717da8e1417f8568c0b906f48
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[187].n
    legacy: '188'
    candidate: '188.5'
    digest: da465fc1288cdc97b1c028aabb02fca7
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[189].n
    legacy: '190'
    candidate: '190.5'
    digest: 798fd6ae53f54123beb91bbf77a91d67
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[191].n
    legacy: '192'
    candidate: '192.5'
    digest: e4287b740cfcd97c34f0347969de5d54
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[193].n
    legacy: '194'
    candidate: '194.5'
    digest: ae0ddd99f57a0d0188c2da8a03568e6b
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[195].n
    legacy: '196'
    candidate: '196.5'
    digest: cc5d2f5cd5cb56d786cc9cacafdea362
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[197].n
    legacy: '198'
    candidate: '198.5'
    digest: ac53aaae6ba257cf4607687058825892
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: stdout
    path: $[199].n
    legacy: '200'
    candidate: '200.5'
    digest: ec22c276bad317f4203a322350157e50
    reason: Stored
    class: to-do
  - case: waived/unlisted-records
    target: (the differences that are not listed)
    digest: 411a69ec4650a971be3d4490d6cce77e
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:1
    legacy: old\n
    candidate: new\n
    digest: e2617550057304daaabd72fae7537bd2
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:10
    legacy: old\n
    candidate: new\n
    digest: f1a78d80e046efa7e6cd2235e881cf53
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:100
    legacy: old\n
    candidate: new\n
    digest: 829d5784db8c18f72fe95df9a5b153a2
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:101
    legacy: old\n
    candidate: new\n
    digest: 8af0a52447e3ffdffd9365ef9ac5fe70
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:102
    legacy: old\n
    candidate: new\n
    digest: 4451e1ac765e9d241733c08d40507280
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:103
    legacy: old\n
    candidate: new\n
    digest: 3461e2cad3b8875ab9808db01bbceaa0
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:104
    legacy: old\n
    candidate: new\n
    digest: a5ca0c98e629eff0993ee23621381ab3
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:105
    legacy: old\n
    candidate: new\n
    digest: 87e628c59adabde0b439d60ad6e6e72a
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:106
    legacy: old\n
    candidate: new\n
    digest: 171e25326b6d12bc6812776786122090
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:107
    legacy: old\n
    candidate: new\n
    digest: 703eab82162320806d32ffebce28d9d7
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:108
    legacy: old\n
    candidate: new\n
    digest: 01af783a36467e6ba688f896452b88ab
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:109
    legacy: old\n
    candidate: new\n
    digest: 6cf47123ccdf5bcaf105e3df29186acd
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:11
    legacy: old\n
    candidate: new\n
    digest: 8de0763ea4773e86b2d5c22a6b1cf625
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:110
    legacy: old\n
    candidate: new\n
    digest: a051832c2725dfda3849efb78ac17dd6
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:12
    legacy: old\n
    candidate: new\n
    digest: 1f4e491f93c2bd99db1bf6b8188c111a
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:13
    legacy: old\n
    candidate: new\n
    digest: fdcfc2b3c220fb1aeb6cc3c09078a1ed
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:14
    legacy: old\n
    candidate: new\n
    digest: d08e591faf132a74262e3bcfdf7799e2
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:15
    legacy: old\n
    candidate: new\n
    digest: 2625813fa9b961f1a8cddf10dc2077e7
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:16
    legacy: old\n
    candidate: new\n
    digest: 453a73f5aef9eb83b0cfc0d67fd8e9e0
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:17
    legacy: old\n
    candidate: new\n
    digest: 4b1c9f3e4e5f52fae4648bf3ee874057
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:18
    legacy: old\n
    candidate: new\n
    digest: b0cc522c9e500cd0cfc23f88defcf178
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:19
    legacy: old\n
    candidate: new\n
    digest: 6d0ea98ae8fc7ae4b88beb7bb5e4f750
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:2
    legacy: old\n
    candidate: new\n
    digest: d7b17b9aab7a10052d34dd7dffbd4432
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:20
    legacy: old\n
    candidate: new\n
    digest: e0b1c189511478d1f95c252e10787a95
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:21
    legacy: old\n
    candidate: new\n
    digest: 6a5121cdb9d20d6af089b7323a54b5ed
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:22
    legacy: old\n
    candidate: new\n
    digest: c526b49e46c7ce2e09482fede9324f87
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:23
    legacy: old\n
    candidate: new\n
    digest: ccd5949abed662e537cd4d29572c4b9e
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:24
    legacy: old\n
    candidate: new\n
    digest: 3f3ea82af20218a3676c1a9e2f9b8d10
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:25
    legacy: old\n
    candidate: new\n
    digest: 78492bb39374578b8ef1fbccf48f8030
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:26
    legacy: old\n
    candidate: new\n
    digest: 1c9201098d543a6372446eed554346b9
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:27
    legacy: old\n
    candidate: new\n
    digest: f520b70307506649e6ec20fdab2b8707
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:28
    legacy: old\n
    candidate: new\n
    digest: dadf67fb554e939d766516ef31a07e86
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:29
    legacy: old\n
    candidate: new\n
    digest: 13601bd1ea34f63800b1b45ba9d201d9
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:3
    legacy: old\n
    candidate: new\n
    digest: e88e2354a0e0ed1aa075b17200954575
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:30
    legacy: old\n
    candidate: new\n
    digest: c7faa986012267237ab74e10afa960ea
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:31
    legacy: old\n
    candidate: new\n
    digest: d8b51a07012f878422134d415083f6c8
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:32
    legacy: old\n
    candidate: new\n
    digest: e0d071e3e5e41114c128f136b06158ef
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:33
    legacy: old\n
    candidate: new\n
    digest: 0dbaf6787ccac49f5e631d2a5631a91d
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:34
    legacy: old\n
    candidate: new\n
    digest: 1c731447b92566405f08c817f664e8f9
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:35
    legacy: old\n
    candidate: new\n
    digest: 31784b100e5a53af34b9331c382cca66
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:36
    legacy: old\n
    candidate: new\n
    digest: 8732b5c1d20b461c1bea8632ff05aa81
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:37
    legacy: old\n
    candidate: new\n
    digest: 09783c5990a845e1e1aac35cabd0c561
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:38
    legacy: old\n
    candidate: new\n
    digest: 0b1c72f6ee40d54d612761c0d0f978fb
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:39
    legacy: old\n
    candidate: new\n
    digest: 9e3ad723f1ead08f24efc02aea578fab
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:4
    legacy: old\n
    candidate: new\n
    digest: 1d14c87cc269b88d30a9f7d8114ea2c5
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:40
    legacy: old\n
    candidate: new\n
    digest: b45de6467f693185c26587c1a993c393
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:41
    legacy: old\n
    candidate: new\n
    digest: 0c1a1ac1049fd24e1022476bc6ad7a8b
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:42
    legacy: old\n
    candidate: new\n
    digest: fd669cc7eef4f04dde59061c53f6893a
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:43
    legacy: old\n
    candidate: new\n
    digest: e3a3d8efd324960f6c86f6eac11f81d4
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:44
    legacy: old\n
    candidate: new\n
    digest: 03b1e654cf24bde9fcf484823996d09a
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:45
    legacy: old\n
    candidate: new\n
    digest: f36bf1c785cb810f6a031abef8d1ab14
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:46
    legacy: old\n
    candidate: new\n
    digest: 1928bf834a9593ad665a7e8d837984db
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:47
    legacy: old\n
    candidate: new\n
    digest: 100832b255ca737b2c748564518cc83f
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:48
    legacy: old\n
    candidate: new\n
    digest: 0f020528b2cdcc43dc3a9a4c09234fa9
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:49
    legacy: old\n
    candidate: new\n
    digest: f3e6881e8baab4ef44c0f4a8a489ea94
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:5
    legacy: old\n
    candidate: new\n
    digest: e6709438b6b30a6f5d860c7adecd20f3
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:50
    legacy: old\n
    candidate: new\n
    digest: f5c950cee229546dde1df2856ec6933b
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:51
    legacy: old\n
    candidate: new\n
    digest: 646d06c59d7cd5f2c5b3e050f3c7d339
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:52
    legacy: old\n
    candidate: new\n
    digest: 61adc98c60a1dc9aba0db91e685fb7f1
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:53
    legacy: old\n
    candidate: new\n
    digest: 5cbdad01913e9ea3c4a67383c1f075b0
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:54
    legacy: old\n
    candidate: new\n
    digest: 886b8cff0252e18c242fa759b4a0e225
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:55
    legacy: old\n
    candidate: new\n
    digest: de4cd1b85aa2550ce6eebedba2f36485
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:56
    legacy: old\n
    candidate: new\n
    digest: ed7ecf99fe31f1f08aa0999643d66b2b
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:57
    legacy: old\n
    candidate: new\n
    digest: 85f9342bdc4369dfcc8c723c34e284ce
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:58
    legacy: old\n
    candidate: new\n
    digest: b1d999d5ccc35003fbb3fb85891bfcbc
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:59
    legacy: old\n
    candidate: new\n
    digest: ad05460255201f98f48ac8db9da7f078
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:6
    legacy: old\n
    candidate: new\n
    digest: 1d16b398e7dc572d5483bd456c5255e7
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:60
    legacy: old\n
    candidate: new\n
    digest: 2c4202c547312a71a5617e83366d6d84
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:61
    legacy: old\n
    candidate: new\n
    digest: d299c86deb9b177ad1ba92ce25c07f76
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:62
    legacy: old\n
    candidate: new\n
    digest: 4308a79fff5fbe010bf98eeabbd411b3
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:63
    legacy: old\n
    candidate: new\n
    digest: fef51cee76c2b8739b3ece8637f230fb
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:64
    legacy: old\n
    candidate: new\n
    digest: cd46b56d9bf1bf8791465724e6ab65bf
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:65
    legacy: old\n
    candidate: new\n
    digest: 0e362295154f327df56e088e01b430d6
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:66
    legacy: old\n
    candidate: new\n
    digest: c7f8ac4df30002584f2720d1a7733dc3
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:67
    legacy: old\n
    candidate: new\n
    digest: 8f255caf7374aead8fb4ba4bc6908747
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:68
    legacy: old\n
    candidate: new\n
    digest: 1c6fe3073073c3737d87f111b981fc63
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:69
    legacy: old\n
    candidate: new\n
    digest: df1dbfb29bbc1d82e2354533b18ff7e5
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:7
    legacy: old\n
    candidate: new\n
    digest: b013cdf11a3b54c8ce725c0e371e3efa
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:70
    legacy: old\n
    candidate: new\n
    digest: 5c64cb14f9e0fade212e6385a9aecc9d
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:71
    legacy: old\n
    candidate: new\n
    digest: 55190b4d6dd389dc08e55cc9fcbd3e01
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:72
    legacy: old\n
    candidate: new\n
    digest: fc0d965b8065027f950fde89204fbbcf
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:73
    legacy: old\n
    candidate: new\n
    digest: 0c55ca62bf9792b9543124c65db30e5e
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:74
    legacy: old\n
    candidate: new\n
    digest: 0452adfc4ebeade4615aae75dc034eb5
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:75
    legacy: old\n
    candidate: new\n
    digest: 6c7ecb74cfdc3bdf0009ade299c8acf7
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:76
    legacy: old\n
    candidate: new\n
    digest: aefed496b0359d93d69215e5a46a0463
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:77
    legacy: old\n
    candidate: new\n
    digest: 9e2cdb60df20ed10fdbb7b6f39eaa817
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:78
    legacy: old\n
    candidate: new\n
    digest: 07ba03b4d9c3176fd58353e32ca50afc
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:79
    legacy: old\n
    candidate: new\n
    digest: ff5d0f7b8debfd3e96e30a65be71db41
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:8
    legacy: old\n
    candidate: new\n
    digest: 2c24fd758bb4ef4fc976619ca24a01bc
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:80
    legacy: old\n
    candidate: new\n
    digest: b7114f34343ac0fe397b7c38cd815a6b
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:81
    legacy: old\n
    candidate: new\n
    digest: 4a8b07b1de37f755499878a243c1fc49
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:82
    legacy: old\n
    candidate: new\n
    digest: 84e80499abbd1504d23c5542661a00ee
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:83
    legacy: old\n
    candidate: new\n
    digest: 7bcb57d208755ef8d5c19011bd4463f3
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:84
    legacy: old\n
    candidate: new\n
    digest: 505a4860e17524fe8f74b830aa19dd1f
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:85
    legacy: old\n
    candidate: new\n
    digest: d09f9e42923afc4bf38a7322479f013c
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:86
    legacy: old\n
    candidate: new\n
    digest: 3eecb899dc390b7172e4d06dda35f01d
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:87
    legacy: old\n
    candidate: new\n
    digest: 6ab515ec8d92cbe42aa6838ec46236ce
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:88
    legacy: old\n
    candidate: new\n
    digest: ecc31925ae3a6aaa5011c6754f353423
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:89
    legacy: old\n
    candidate: new\n
    digest: 31e9bedf486637324907f2784a429ca2
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: fs:9
    legacy: old\n
    candidate: new\n
    digest: f3aef172bb1b331d5cb1b1645a0c1572
    reason: Stored
    class: to-do
  - case: waived/unlisted-files
    target: (the differences that are not listed)
    digest: 83ac70bb27e0ab931dcbd5eb4bbe38c9
    reason: Stored
    class: to-do
  - case: waived/text
    target: stdout
    legacy: b\n
    candidate: B\n
    digest: ca2d735e560c45b8e2f1666f910b8f38
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/text
    target: stdout
    legacy: d\n
    digest: 65b4e447cdcb576968d4e1187487f730
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/text
    target: stdout
    candidate: g\n
    digest: bd1b562fdd4c2ec04dfea7f6773a1b91
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/text
    target: stderr
    legacy: no such key\n
    candidate: unknown key\n
    digest: bb9b6ca541a59b23fa4ca7e538a7069d
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/crlf
    target: stdout
    legacy: b\n
    candidate: B\n
    digest: ca2d735e560c45b8e2f1666f910b8f38
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/crlf
    target: fs:dos.txt
    legacy: y␍\n
    candidate: Y␍\n
    digest: bdead8a88f32e44c2b16ab823a500bdb
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/bytes
    target: stdout
    legacy: b
    candidate: c
    digest: ce2540b9dc0cd6edaa31272f40377086
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/bytes
    target: fs:blob
    legacy: ␁
    candidate: ␂
    digest: d1782b400c3435042d192d2709f935a1
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/json
    target: stdout
    path: $.gone
    legacy: 'true'
    digest: 4afef11f526beba9862c1168b48a1a13
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/json
    target: stdout
    path: $.l[2]
    candidate: '3'
    digest: 35c068f1b68e243d5201306cd92cd5e4
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/json
    target: stdout
    path: $.n
    legacy: '1.0'
    candidate: '2'
    digest: 3f6fb2ebdf6b4165bb3c05026fdf797e
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/json
    target: stdout
    path: $.new
    candidate: 'null'
    digest: da07f599ffff616540f7d72a05a6a679
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/json
    target: jsonfs:f.json
    path: $.l[0]
    legacy: '{"k":1}'
    digest: df995a77f9bc43a93937f0ef61330729
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/json
    target: jsonfs:f.json
    path: $.l[1]
    candidate: '{"other":null}'
    digest: 24ef00ad67068d429de4779036e5c0fd
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/jsonl
    target: stdout
    path: $[1].n
    legacy: '1'
    candidate: '2'
    digest: 1b0d7ead1f8c292d0d576810213df6d6
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/jsonl
    target: stdout
    path: $[2]
    legacy: '{"e":"lost"}'
    digest: 54fd25db9e62eae68162b4e25330390a
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/jsonl
    target: stdout
    path: $[3]
    candidate: '{"e":"more"}'
    digest: 7ff7d53d1b81395f4322c623ba1ef4a8
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/csv
    target: stdout
    path: $[0].city
    legacy: '"Oslo"'
    candidate: '"Bergen"'
    digest: 180f5281160b8b6ca5bc850c4439d39d
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/csv
    target: stdout
    path: $[1]
    legacy: '{"city":"Rome","id":"2","name":"Bo"}'
    digest: 0ba14a57394ae99de5071ed6de7942de
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/yaml
    target: stdout
    path: $.debug
    legacy: 'false'
    candidate: 'true'
    digest: 7c073e1870ff71af1d34c0f2b2307a29
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/yaml
    target: stdout
    path: $.limit['!bytes']
    legacy: '5'
    candidate: '6'
    digest: 049668bc4198b3d3439bc6f781fadc4d
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/yaml
    target: stdout
    path: $.name
    legacy: '"app"'
    candidate: '"App"'
    digest: 3e9b434a05a9574dee6cd31b0d6462e4
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/yaml
    target: stdout
    path: $.ports[1]
    legacy: '443'
    digest: 54b496346ff6950a921f5f30bb470638
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/extract
    target: stdout
    path: $[0].line
    legacy: '"1"'
    candidate: '"2"'
    digest: 5d66247d20a877bf7cd9d574e7ce1b07
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/extract
    target: stdout
    path: $[2]
    candidate: '{"code":"W291","file":"c.py","line":"3"}'
    digest: 25845c7f64b1dd780a4e3ba8f55126e0
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/rename
    target: stdout
    path: $[3]
    candidate: '{"removed":"y9"}'
    digest: f07346e365d7ec749ea825f687099a77
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/rename
    target: jsonfs:row.json
    path: $.rows
    legacy: '3'
    candidate: '4'
    digest: b1bd57801d892bfaf0ef85524a3967c1
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/files
    target: fs:changed
    legacy: old\n
    candidate: new\n
    digest: 5e8f51b300e04d8df2a0a2b3dd524985
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/files
    target: fs:emptied
    legacy: full\n
    digest: 9c6d26bbcd1e0db359232d743109e050
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/files
    target: fs:empty-extra
    candidate: an empty file
    digest: d18bd1ba433b064e39b85c09f2bfd5cc
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/files
    target: fs:empty-missing
    legacy: an empty file
    digest: 297600ab8d7aeac46ede8306e34d2190
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/files
    target: fs:extra
    candidate: x\n
    digest: 44bfac079758ec15a346bb395369888a
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/files
    target: fs:missing
    legacy: x\n
    digest: 44be362ebbf7f48741941a59549775e2
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/executable
    target: fs:both
    legacy: one\n
    candidate: two\n
    digest: f3d7a58c085eba4673eae290cebb9d0e
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/executable
    target: fs:both
    legacy: a file
    candidate: an executable file
    digest: 5381b976653a8f2cd6092bcff150687d
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/executable
    target: fs:gains
    legacy: a file
    candidate: an executable file
    digest: 921e7e99903064f464687160b3efa9d0
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/executable
    target: fs:loses
    legacy: an executable file
    candidate: a file
    digest: 7235470bdc6fc2801b5a46f4828f38d3
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/link
    target: fs:extra
    candidate: a link to here
    digest: c48c63472b3cd83362587c23f1bda5e9
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/link
    target: fs:missing
    legacy: a link to here
    digest: 41ed60a0895e3bfdb2bc29f0bcc9c1ba
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/link
    target: fs:moved
    legacy: a link to here
    candidate: a link to there
    digest: ee00533bd886e91f42d26a261543338b
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/link
    target: fs:was-link
    legacy: a link to here
    candidate: a file
    digest: 40807a3b3c3de467bd1a830cb65719cb
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/folder
    target: fs:extra
    candidate: a folder
    digest: a3721041407b4570cb727142bb1b1040
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/folder
    target: fs:missing
    legacy: a folder
    digest: 6f8c07d6dfa3143acd0610687467afaf
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/folder
    target: fs:tree/leaf
    legacy: x\n
    digest: 890b04350129a2b13bde842f041cd3c5
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/folder
    target: fs:was-folder
    legacy: a folder
    candidate: a file
    digest: e3a56857e2c6e836cccd12de6e4ded87
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/exit-code
    target: exit_code
    legacy: '2'
    candidate: '3'
    digest: 98b7ed38ad1f3ff6e1f2dd4f0a0db990
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/requests
    target: requests:api
    path: $[2].body.n
    legacy: '1'
    candidate: '2'
    digest: 144cff24f142f5fb073dbeaaf87a9a19
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/requests
    target: requests:api
    path: $[0].headers['x-mode']
    legacy: '"old"'
    candidate: '"new"'
    digest: 2db9bc4bb958fbe4b5c97b6ac73f3e5b
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/requests
    target: requests:api
    path: $[1]
    legacy: '{"method":"GET","path":"/v1/skipped"}'
    digest: 7934de0842fc2004e20316b83aad30fd
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/moved
    target: stdout
    candidate: b\n
    digest: 08e8b377d8a8a57735759257a90e74f9
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/moved
    target: stdout
    legacy: b\n
    digest: 86db55f91f011aae331cfdc9a84a85e6
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/moved
    target: stdout
    candidate: d\n
    digest: 7e38dc98d05004a3d50b00b6cfe5edd6
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/moved
    target: stdout
    legacy: d\n
    digest: a285809993e58b9558d0ce245c6b6fc3
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/moved
    target: stdout
    legacy: a\n
    digest: ffaaf0f37351601077b0cb4e66c9762d
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/moved
    target: stdout
    candidate: a\n
    digest: 352e26485d302904f2ffc7fc02e7315e
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/lines
    target: stdout
    path: $[1]
    legacy: '"b"'
    digest: e2066fa94faaac9e3f93a17ee6f86a86
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/lines
    target: stdout
    path: $[2]
    candidate: '"d"'
    digest: 4b2c7ab8aae204917ee3996e0ec361cf
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/markdown
    target: stdout
    path: $[0].level
    legacy: '1'
    candidate: '2'
    digest: 724a339b9076571df17b9ecad8f4ca43
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/markdown
    target: stdout
    path: $[1].text
    legacy: '"Old words"'
    candidate: '"New words"'
    digest: ae27331094a16bce6966aae449657cfe
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/markdown
    target: stdout
    path: $[3]
    legacy: '{"text":"two","type":"item","within":"list"}'
    digest: 7c0fd23e860220475790a5d3fc5af9bb
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/auto
    target: stdout
    path: $.gone
    legacy: 'true'
    digest: 4afef11f526beba9862c1168b48a1a13
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/auto
    target: stdout
    path: $.l[2]
    candidate: '3'
    digest: 35c068f1b68e243d5201306cd92cd5e4
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/auto
    target: stdout
    path: $.n
    legacy: '1.0'
    candidate: '2'
    digest: 3f6fb2ebdf6b4165bb3c05026fdf797e
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/auto
    target: stdout
    path: $.new
    candidate: 'null'
    digest: da07f599ffff616540f7d72a05a6a679
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/rules
    target: stdout
    path: $.at
    legacy: '"2020-01-01T00:00:00Z"'
    candidate: 'null'
    digest: 6cf7ad655d64c4dec385d04441f891fa
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/rules
    target: stdout
    path: $.gone
    legacy: '{"n":1}'
    digest: 213107e3208fa426de3ab23fd3a7c226
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/rules
    target: stdout
    path: $.ms
    legacy: '1.0'
    candidate: '9.5'
    digest: 79d253274bfa533b52649038c27345b1
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/rules
    target: stdout
    path: $.rows[1].v
    legacy: '"b"'
    candidate: '"B"'
    digest: 5431c7d217dd7d4ea56981af0187ed85
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/unreadable
    target: stdout
    legacy: valid json
    candidate: ''
    digest: 2fbbd8b133989df58b07cd17e28e9909
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/merged
    target: fs:*.jsonl
    path: $[0]
    legacy: '{"n":1}'
    digest: b5790083fb479d86d317c7f7f5cf89ce
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/merged
    target: fs:*.jsonl
    path: $[1]
    candidate: '{"n":3}'
    digest: daeb7f957618b9a9e57fbb551f2fa370
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/fifo
    target: fs:pipe
    legacy: a FIFO
    candidate: a file
    digest: ad9f4aaf798c9abb95b7dddc3ebf9cd5
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/runs
    target: exit_code#2
    legacy: '2'
    candidate: '3'
    digest: 51a68138d98d058ae7862fc73f25ad21
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/runs
    target: stdout#1
    legacy: b\n
    digest: a7751b98d74ceccf8878a0a2bf4d49a8
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/runs
    target: stdout#1
    candidate: d\n
    digest: ca6166a766aa6030c9da88d583ef3c01
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/effects
    target: effects
    path: $.files.changed.now
    legacy: '"a file with SHA-256 01d09d19c2139a46aebfb577780d123d7396e97201bc7ead210a2ebff8239dee"'
    candidate: '"a file with SHA-256 7aa7a5359173d05b63cfd682e3c38487f3cb4f7f1d60659fe59fab1505977d4c"'
    digest: 55cdfc580cd5ca62c40726b4b1403e26
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/effects
    target: effects
    path: $.files.emptied.now
    legacy: '"a file with SHA-256 0e716a5fef4e6dc1bcfff22ad52f73ca4eee3f4ea8292f4a1918daa32592889f"'
    candidate: '"a file with SHA-256 e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"'
    digest: 05db23a33a3d29df30fa3287a142e835
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/effects
    target: effects
    path: $.files['empty-extra']
    candidate: '{"change":"created","now":"a file with SHA-256 e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"}'
    digest: 661c8afe571c600c976bf38ab16add8d
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/effects
    target: effects
    path: $.files['empty-missing']
    legacy: '{"change":"created","now":"a file with SHA-256 e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"}'
    digest: fdf23eeb7173535c97e1358a728969db
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/effects
    target: effects
    path: $.files.extra
    candidate: '{"change":"created","now":"a file with SHA-256 73cb3858a687a8494ca3323053016282f3dad39d42cf62ca4e79dda2aac7d9ac"}'
    digest: 2c807a1de02dd87e6f9d7fdc64df94af
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/effects
    target: effects
    path: $.files.missing
    legacy: '{"change":"created","now":"a file with SHA-256 73cb3858a687a8494ca3323053016282f3dad39d42cf62ca4e79dda2aac7d9ac"}'
    digest: e215eef83856c5ef81661db5ae0b34db
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/leftovers
    target: leftovers
    candidate: sleep 30\n
    digest: 123696cd594040e347477966a51a7412
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/model
    target: requests:api
    path: $[1]
    candidate: '{"body":{"messages":[],"model":"m"},"method":"POST","path":"/v1/chat/completions"}'
    digest: e4f3ac3d4ff143aef6f8108e6504dd5f
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/model
    target: tool_calls
    path: $[1]
    candidate: '{"arguments":{"q":"b"},"name":"search"}'
    digest: 2e39f12bcb201c44fc44c7734996d55d
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/model
    target: usage
    path: $.input_tokens
    legacy: '7'
    candidate: '14'
    digest: 4156730ff9de6ea6ac8e092ca0550d0f
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
  - case: waived/model
    target: usage
    path: $.output_tokens
    legacy: '4'
    candidate: '8'
    digest: 4224a4e3a36470645b4f84f6ee18f69f
    reason: Stored too
    class: intended
    owner: core
    expires: 2999-01-31
