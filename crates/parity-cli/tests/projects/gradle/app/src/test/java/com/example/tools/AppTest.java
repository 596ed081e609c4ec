package com.example.tools;

public class AppTest {
    @org.junit.Test
    public void word() {
        org.junit.Assert.assertEquals('u', App.WORD.charAt(0));
    }
}
