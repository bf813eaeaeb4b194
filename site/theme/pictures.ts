/** On a phone, a tap shows a picture at its full size, and another tap makes it fit again. */
export function enlargePicturesOnTap(): void {
  addEventListener("click", ({ target, clientX }) => {
    if (!(target instanceof HTMLImageElement) || !target.matches(".vp-doc p > img")) return;
    const frame = target.parentElement as HTMLElement;
    const { left, width } = target.getBoundingClientRect();
    frame.classList.toggle("enlarged");
    frame.scrollLeft = ((clientX - left) / width) * target.width - frame.clientWidth / 2;
  });
}
