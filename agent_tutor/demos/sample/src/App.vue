<template>
  <p>Hello, hungry friend!</p>
  <h1>Hello</h1>
</template>
