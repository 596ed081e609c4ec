# shellcheck shell=bash
printf '%s\n' '[package]' 'name = "app"' 'edition = "2021"' '[dependencies]' 'itoa = "1"' >Cargo.toml
mkdir .cargo
cargo vendor --respect-source-config >vendor.toml
mv vendor.toml .cargo/config.toml
