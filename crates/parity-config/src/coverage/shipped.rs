//! The recipes that parity ships. Each is a folder of data: what a project could write, and its helper files.

/// Its YAML, and the names and the texts of its helpers.
type Recipe = (&'static str, &'static [(&'static str, &'static str)]);

macro_rules! recipe {
    ($name:literal, [$($file:literal),*] $(, $shared:literal)?) => {
        (
            $name,
            (
                include_str!(concat!("recipes/", $name, "/recipe.yaml")),
                &[
                    $(($file, include_str!(concat!("recipes/", $name, "/", $file))),)*
                    $(($shared, include_str!(concat!("recipes/", $shared))))?
                ],
            ),
        )
    };
}

pub(super) const SHIPPED: &[(&str, Recipe)] = &[
    recipe!("python", ["sitecustomize.py", "report.py"]),
    recipe!("node", ["sigterm.cjs", "report.cjs"]),
    recipe!("go", ["report.go"]),
    recipe!("gcov", ["report.pl"], "compilers.sh"),
    recipe!("llvm", [], "compilers.sh"),
    recipe!("jacoco", ["report.pl"]),
    recipe!("shell", ["trace.sh", "report.pl"]),
];
