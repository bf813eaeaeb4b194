<template>
  <p>Hello，欢迎光临！</p>
  <h1>Hello</h1>
</template>
