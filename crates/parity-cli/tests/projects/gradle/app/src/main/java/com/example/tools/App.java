package com.example.tools;

import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;

public class App {
    static final String WORD = "usage";

    public static void main(String[] arguments) throws ParseException {
        Options options = new Options().addOption("h", "help", false, "");
        System.out.println(WORD + " " + new DefaultParser().parse(options, arguments).hasOption("h"));
    }
}
