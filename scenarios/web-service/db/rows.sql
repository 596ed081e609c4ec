-- The passwords are "ann-pw" and "bob-pw".
INSERT INTO users VALUES
    ('ann', 'f3a1', 'e65f82a1677e284af663523b3cb7ed00e55116652ceaa844b2a3fdcf52445680'),
    ('bob', '9c4e', '36020c4fedc88fca492ad1ed6b925d5517511c733c6562c85bbf6e779d53f847');
INSERT INTO books VALUES (7, 'Middlemarch', 1250, 5), (8, 'Moby-Dick', 990, 1);
INSERT INTO orders (owner, book, quantity, cents, note) VALUES ('ann', 8, 1, 990, 'A gift'), ('bob', 7, 2, 2500, NULL);
