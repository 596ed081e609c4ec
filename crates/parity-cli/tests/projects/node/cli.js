exports.word = "usage";
if (require.main === module) console.log(exports.word, require("minimist")(process.argv.slice(2)));
